"""Algorithms 1 and 2, and what keeps an item to its source. Scripts stand in for the pretrained models."""

import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.text.language import language
from corpus.transcript import Utterance
from models_bench.hierarchy.building import Builder
from models_bench.hierarchy.chunks import fixed_chunks, semantic_chunks
from models_bench.hierarchy.clusters import clusters_of, topics_of
from models_bench.hierarchy.coreference import Mention, link_by_rule
from models_bench.hierarchy.fluency import fluent
from models_bench.hierarchy.grounding import is_grounded
from models_bench.hierarchy.settings import PRESETS, Settings
from models_bench.hierarchy.turns import Sentence, turns_of
from workspace.progress import QUIET

EN = language("en")
WORDS = {
    "en": [
        "the",
        "a",
        "it",
        "they",
        "I",
        "battery",
        "battery.",
        "button",
        "case?",
        "remote",
        "um",
        "yeah.",
        "Ann",
        "25",
        "cheap",
        "is",
        "(laughs)",
        "...",
    ],
    "ja": ["電池", "は", "高い", "。", "ボタン", "を", "押す", "、", "はい", "。", "25", "リモコン"],
}


def said(*lines, gap_ms=100):
    """A line is "A: text", or text alone."""
    parts = [line.rpartition(": ") for line in lines]
    return [
        Utterance(at, at * (1000 + gap_ms), at * (1000 + gap_ms) + 1000, text, len(text.split()), speaker)
        for at, (speaker, _, text) in enumerate(parts)
    ]


def bag_of_words(texts):
    vectors = np.full((len(texts), 4093), 1e-4, dtype=np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        for word in EN.words(text):
            vector[zlib.crc32(word.encode()) % 4093] += not EN.is_stop_word(word)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def builder(write=None, code="en", **settings):
    def summarize(passages, progress):
        return [write(passage.text) for passage in passages]

    return Builder(Settings(**settings), language(code), write and summarize, bag_of_words)


@st.composite
def transcripts(draw):
    code = draw(st.sampled_from(["en", "en", "ja"]))
    speakers = st.sampled_from(draw(st.sampled_from([[""], ["A: ", "B: "], ["A: "] * 5 + ["B: ", ""]])))
    text = st.lists(st.sampled_from(WORDS[code]), max_size=30).map((" " if code == "en" else "").join)
    lines = draw(st.lists(st.tuples(speakers, text).map("".join), max_size=25))
    return code, said(*lines, gap_ms=draw(st.sampled_from([100, 3000])))


def letters(texts):
    return "".join("".join(texts).split())


@given(transcripts(), st.integers(3, 60), st.integers(1, 3))
def test_the_chunks_hold_every_sentence_once_and_in_order(transcript, chunk_words, least_mentions):
    code, utterances = transcript
    spoken = language(code)
    turns = builder(code=code, chunk_words=chunk_words, least_mentions=least_mentions).chunks(utterances)
    assert [[sentence for chunk in turn for sentence in chunk] for turn in turns] == turns_of(
        utterances, spoken, chunk_words
    )
    chunks = [chunk for turn in turns for chunk in turn]
    assert letters(each.text for chunk in chunks for each in chunk) == letters(
        each.text for each in utterances
    )
    for chunk in chunks:
        assert sum(spoken.count_words(each.text) for each in chunk) <= chunk_words
        assert len({each.speaker for each in chunk if not each.aside}) <= 1
        for each in chunk:
            assert letters([each.text]) in letters(utterances[at].text for at in each.utterances)


@given(
    transcripts(),
    st.sampled_from([None, lambda text: " ".join(text.split()[:3]) + ".", lambda text: text * 2]),
)
def test_every_item_leads_to_real_utterances_and_no_level_outgrows_the_last(transcript, write):
    code, utterances = transcript
    levels = builder(write, code, plain_words=4).levels(utterances, QUIET)
    for item in levels.long:
        assert item.utterances == sorted(set(item.utterances)) != []
        assert all(0 <= at < len(utterances) and utterances[at].text for at in item.utterances)
    for items, longer in ((levels.medium, levels.long), (levels.short, levels.medium)):
        parts = [at for item in items for at in item.parts]
        assert len(parts) == len(set(parts))
        assert bool(items) == bool(longer)
        assert [item.utterances[0] for item in items] == sorted(item.utterances[0] for item in items)
        for item in items:
            assert item.utterances == sorted({index for at in item.parts for index in longer[at].utterances})
            size = language(code).count_words
            assert size(item.text) <= sum(size(longer[at].text) for at in item.parts)


def cut(chains, sentences=6, words=5, **settings):
    turn = [Sentence("word " * words, [at], "A") for at in range(sentences)]
    resolved = [[Mention(at, text) for at in places] for text, places in chains]
    chunks = semantic_chunks(turn, EN, lambda *_: resolved, Settings(**{"least_mentions": 3} | settings))
    return [len(chunk) for chunk in chunks]


def test_algorithm_1_follows_its_prose():
    assert cut([]) == [1] * 6
    assert cut([("it", [0, 0, 1]), ("it", [1, 2, 2]), ("it", [4, 5, 5])]) == [3, 1, 2]
    assert cut([("it", [0, 1, 1]), ("it", [2, 3, 3])]) == [2, 2, 1, 1]
    # Either failure drops an entity, and so does being only "I".
    assert cut([("it", [0, 2])]) == cut([("I", [0, 1, 2])]) == [1] * 6
    assert cut([("it", [0, 1, 5])], words=20, chunk_words=200) == [1] * 6
    assert cut([("it", [0, 1, 4])], words=20) == [3, 2, 1]


def test_the_rule_links_stems_and_pronouns():
    chains = link_by_rule(
        ["We need a battery.", "It lasts.", "Batteries cost.", "Ask Ann.", "She knows."], EN
    )
    assert chains == [[(0, "battery"), (1, "it"), (2, "batteries")], [(3, "ann"), (4, "she")]]


def test_an_aside_does_not_end_a_turn_and_captions_run_on():
    turns = turns_of(
        said("A: The case is", "A: made of wood.", "B: Yeah.", "A: Oak.", "B: Wood rots."), EN, 60
    )
    assert [[(each.text, each.utterances) for each in turn] for turn in turns] == [
        [("The case is made of wood.", [0, 1]), ("Yeah.", [2]), ("Oak.", [3])],
        [("Wood rots.", [4])],
    ]


def test_without_speakers_a_pause_ends_a_turn():
    lines = ["Wood rots.", "Steel rusts."]
    assert [len(turns_of(said(*lines, gap_ms=gap), EN, 60)) for gap in (100, 3000)] == [1, 2]


def test_fixed_cuts_are_the_papers_60_60_and_34():
    chunks = fixed_chunks(said("A: " + "word " * 100, "B: " + "word " * 54), EN, 60)
    assert [(len(each.text.split()), each.utterances) for (each,) in chunks] == [
        (60, [0]),
        (60, [0, 1]),
        (34, [1]),
    ]


def test_medium_merges_within_a_turn_and_short_across_turns():
    utterances = said(
        "A: Solar cells charge slowly indoors.",
        "A: Rubber buttons feel soft.",
        "A: Solar cells charge quickly outdoors.",
        "B: Big solar cells charge far faster everywhere.",
    )
    levels = builder().levels(utterances, QUIET)
    assert [item.utterances for item in levels.long] == [[0], [1], [2], [3]]
    # The second is left with under six words.
    assert [item.parts for item in levels.medium] == [[0, 2], [3]]
    assert [(item.parts, item.utterances) for item in levels.short] == [([0, 1], [0, 2, 3])]


def test_a_cluster_stays_in_one_place_and_fits_the_summarizer():
    alike = bag_of_words(["solar cells"] * 4)
    assert clusters_of(alike, [0, 1, 60, 61], [10] * 4, Settings()) == [[0, 1], [2, 3]]
    assert clusters_of(alike, [0, 1, 60, 61], [10] * 4, PRESETS["paper"]) == [[0, 1, 2, 3]]
    assert clusters_of(alike, [0, 1, 3, 4], [40] * 4, Settings()) == [[0, 1], [2, 3]]


SOURCE = "Ann Lee and Bo Park said the remote will cost twenty five euros, and weigh 90 grams."


@pytest.mark.parametrize(
    ("summary", "kept"),
    [
        ("The remote costs 25 euros.", True),
        ("Ann Lee said it weighs ninety grams.", True),
        ("The remote costs 20 euros.", False),
        ("The remote costs twenty euros.", False),
        ("The third remote costs 25 euros.", False),
        ("The remote costs millions of euros.", False),
        ("Richard said the remote costs 25 euros.", False),
        ("Will said the remote costs 25 euros.", False),
        ("The remote, said Ann Park, costs 25 euros.", False),
        ("the remote, said richard, costs 25 euros.", False),
        ("The shoes are green.", False),
    ],
)
def test_an_item_with_a_name_or_number_that_its_source_lacks_falls_back(summary, kept):
    assert is_grounded(summary, SOURCE, EN) == kept
    [item] = builder(lambda text: summary, paraphrases=True).levels(said(SOURCE), QUIET).long
    assert (item.text, item.verbatim) == ((summary, False) if kept else (SOURCE, True))


@pytest.mark.parametrize("written", ["", "The remote will cost", "The remote will, the remote will."])
def test_what_is_no_sentence_falls_back(written):
    assert builder(lambda text: written).levels(said(SOURCE), QUIET).long[0].text == SOURCE


def test_the_noise_of_speech_goes_and_the_meaning_stays():
    noisy = "Okay, so um we we have th the T_V_, uh, you know, not [noise] on channel 2 2."
    assert fluent(noisy, EN) == "we have the TV not on channel 2 2."
    assert fluent("Do you know what I mean?", EN) == "Do you know what I mean?"
    assert fluent("Er ist um drei da.", language("de")) == "Er ist um drei da."


@pytest.mark.parametrize(("who", "kept"), [("Speaker A", True), ("Speaker B", False)])
def test_a_merged_summary_keeps_a_point_with_its_speaker(who, kept):
    points = ["Speaker A finds solar cells slow indoors.", "Speaker B says solar cells cost real money."]
    utterances = said(*(f"{point[8]}: {point} That is what I think about all of it." for point in points))
    merged = f"{who} finds solar cells slow indoors at real cost."

    def write(text):
        return merged if text == " ".join(points) else text.partition(" That")[0]

    [short] = builder(write, paraphrases=True).levels(utterances, QUIET).short
    assert short.text == merged if kept else short.text in points


TALK = (
    "There are seats at the front. I drive a bus, and I do not keep bees. "
    "We ask for a code, and it can stay blank."
)


@pytest.mark.parametrize(
    ("summary", "kept"),
    [
        ("Speaker A drives a bus.", True),
        ("Speaker A says there are seats at the front, and doesn't keep bees.", True),
        ("There are seats at the front of the bus.", False),
        ("Speaker A wants to drive a bus.", False),
        ("Speaker A asks for a blank code.", False),
        ("Speaker A keeps bees.", False),
        ("Speaker A doesn't drive a bus.", False),
    ],
)
def test_an_item_that_splices_clauses_or_adds_or_drops_a_word_that_matters_falls_back(summary, kept):
    chunk = [Sentence(TALK, [0], "A")]
    [item] = builder(lambda text: summary).long([chunk], QUIET)
    assert item.text == (summary if kept else TALK)


@given(st.lists(st.tuples(st.sampled_from(WORDS["en"]), st.integers(0, 400)), max_size=40))
def test_the_topics_hold_every_item_once_and_in_order(items):
    texts, words = [text for text, _ in items], [size for _, size in items]
    topics = topics_of(bag_of_words(texts), words, Settings())
    assert all(topics)
    assert [at for topic in topics for at in topic] == list(range(len(items)))


def test_short_is_an_outline_of_the_topics_without_the_aside():
    topics = ["solar cells", "rubber buttons", "goose lamps", "wooden cases", "bright screens"]
    lines = [
        f"{'AB'[at % 2]}: {topic.capitalize()} {says}"
        for topic in topics
        for at, says in enumerate(
            ["amuse my brother every sunny weekend."] * 4
            if topic == "goose lamps"
            else ["cost remote makers money, right?", "make remote controls cost extra money."] * 2
        )
    ]
    short = builder(topic_words=30).levels(said(*lines), QUIET).short
    assert [(item.text, item.utterances) for item in short] == [
        (f"{topic.capitalize()} make remote controls cost extra money.", list(range(4 * at, 4 * at + 4)))
        for at, topic in enumerate(topics)
        if topic != "goose lamps"
    ]
