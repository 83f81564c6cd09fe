import pytest
from msgspec.structs import replace

from models_bench.keyphrase.passages import whole_recording
from models_bench.keyphrase.segnet.settings import PRESETS
from models_bench.keyphrase.systems import load_extractor
from models_bench.train import train
from workspace.progress import QUIET

torch = pytest.importorskip("torch", reason="SEG-NET needs the models extra")

from models_bench.keyphrase.neural.vocabulary import END, MARKS, SEPARATOR, Vocabulary  # noqa: E402
from models_bench.keyphrase.segnet.examples import BEGINS, INSIDE, OUTSIDE, example, sentences_in_parts  # noqa: E402
from models_bench.keyphrase.segnet.model import (  # noqa: E402
    ExtractorGenerator,
    repeating_a_trigram,
    separated_phrases,
    tagged_phrases,
)

SETTINGS = replace(PRESETS["default"], width=16, feed_forward=16, input_words=9, dropout=0)
VOCABULARY = Vocabulary([*MARKS, "the", "art"])


def made_example():
    passage = whole_recording(
        "talk", "en", "", ["So the end is near.", "Soft brushes work.", "Hi. Some tools."]
    )
    passage.keyphrases = ["soft brush", "brush", "the tools", "art"]
    return example(passage, sentences_in_parts(passage, SETTINGS), VOCABULARY, SETTINGS)[0]


def test_an_example_keeps_the_salient_sentences_tags_present_phrases_and_writes_absent_ones():
    made = made_example()
    assert made.salient == [False, True, False, True]
    assert " ".join(made.selection.source.words) == "soft brushes work . hi . some tools ."
    assert made.selection.sentence_numbers == [0, 0, 0, 0, 1, 1, 2, 2, 2]
    assert made.tags == [BEGINS, INSIDE] + [OUTSIDE] * 7
    assert made.absent == [8, len(VOCABULARY) + 7, SEPARATOR, 9, END]


def test_the_selector_finds_a_phrase_far_past_the_words_that_are_read_closely(lessons, tiny, tmp_path):
    train("segnet", lessons, tmp_path, settings=tiny["segnet"] | {"input_words": 10})
    passage = whole_recording(
        "long", "en", "", ["So that is it."] * 200 + ["Now we turn to the storm cloud."]
    )
    assert sorted(load_extractor(str(tmp_path))([passage], QUIET)[0]) == ["storm cloud", "weather"]


def test_the_decoder_reads_every_encoder_layer_and_no_later_word():
    model = ExtractorGenerator(VOCABULARY, SETTINGS)
    source, memories = model.encode([made_example().selection])
    states = model.decode(torch.tensor([[2, 8, 9]]), memories, source)[0]
    torch.testing.assert_close(model.decode(torch.tensor([[2, 8]]), memories, source)[0], states[:, :2])
    assert not torch.allclose(model.decode(torch.tensor([[2, 8, 9]]), [memories[1]] * 2, source)[0], states)


def test_tags_and_marks_become_phrases():
    begins, inside, outside = [0, 1, 0], [0.25, 0, 0.75], [0.5, 0.5, 0]
    tags = [begins, inside, begins, outside, inside]
    assert tagged_phrases([10, 11, 12, 13, 14], tags) == [(0.875, [10, 11]), (1, [12]), (0.75, [14])]
    assert separated_phrases([10, 11, SEPARATOR, SEPARATOR, 12], [1, 0.5, 0, 0, 1]) == [(0.75, [10, 11])]


@pytest.mark.parametrize(
    ("written", "blocked"), [([], []), ([1, 2, 3, 1], []), ([1, 2, 3, 1, 2, 4, 1, 2], [3, 4])]
)
def test_trigram_blocking(written, blocked):
    assert repeating_a_trigram(written) == blocked
