import pytest

from corpus.text.language import language
from corpus.transcript import Utterance
from models_bench.summarize.baselines import lead, longest, random
from models_bench.summarize.clips import Clip
from models_bench.summarize.lexrank import lexrank
from models_bench.summarize.sumbasic import sumbasic
from models_bench.summarize.textrank import textrank


def clip(texts, code="en", number=0):
    utterances = [
        Utterance(10 + at, 0, 0, text, language(code).count_words(text)) for at, text in enumerate(texts)
    ]
    return Clip(recording="talk", number=number, language=code, utterances=utterances)


def of_lengths(*lengths, number=0):
    return clip(["word " * length for length in lengths], number=number)


def test_lead_passes_over_short_utterances():
    assert lead(of_lengths(4, 5, 1, 9)) == [11, 13]


def test_longest_gives_ties_to_the_earlier():
    assert longest(of_lengths(6, 9, 4, 9, 7)) == [11, 13, 14, 10]


def test_random_is_seeded_by_the_clip():
    lengths = [3] + [6] * 20
    first = random(of_lengths(*lengths))
    assert sorted(first) == list(range(11, 31))
    assert first == random(of_lengths(*lengths))
    assert first != random(of_lengths(*lengths, number=1))


@pytest.mark.parametrize("summarize", [random, lead, longest, sumbasic, lexrank, textrank])
def test_a_clip_of_short_utterances_has_no_pick(summarize):
    assert summarize(of_lengths(1, 4)) == []


@pytest.mark.parametrize(
    ("code", "texts"),
    [
        (
            "en",
            [
                "The brushes are in the drawer there.",
                "The clouds are in the sky there.",
                "A brush, a cloud, a canvas.",
                "The canvases are in the attic there.",
            ],
        ),
        (
            "es",
            [
                "Los pinceles están en el cajón.",
                "Los árboles están en el jardín.",
                "Un pincel, un árbol, un lienzo.",
                "Los lienzos están en el desván.",
            ],
        ),
        (
            "ja",
            [
                "鉛筆はその引き出しにあります。",
                "写真はその机にあります。",
                "鉛筆と写真と画用紙です。",
                "画用紙はその倉庫にあります。",
            ],
        ),
    ],
)
@pytest.mark.parametrize("summarize", [lexrank, textrank])
def test_a_graph_finds_the_utterance_that_shares_stems_with_the_rest(summarize, code, texts):
    assert summarize(clip(texts, code))[0] == 12


def test_textrank_keeps_time_order_where_all_are_stop_words():
    assert textrank(clip(["it is what it is", "and so it was then"])) == [10, 11]


def test_sumbasic_passes_over_what_it_has_already_said():
    texts = ["It is the cloud and the brush.", "So it is a cloud, a brush.", "It is a cloud on the canvas."]
    # Cloud 3/6, brush 2/6 and canvas 1/6, and then 1/4, 1/9 and 1/6.
    assert sumbasic(clip(texts)) == [10, 12, 11]
