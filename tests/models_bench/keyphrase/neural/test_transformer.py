import pytest

from models_bench.keyphrase.passages import whole_recording

torch = pytest.importorskip("torch", reason="One2Set and SEG-NET need the models extra")

from models_bench.keyphrase.neural.transformer import CopyingOutput, with_coverage  # noqa: E402
from models_bench.keyphrase.neural.vocabulary import (  # noqa: E402
    MARKS,
    NULL,
    UNKNOWN,
    Source,
    Vocabulary,
    worded_sentences,
)


def test_coverage_divides_by_the_sum_over_earlier_steps():
    exponentiated = torch.tensor([[1.0, 3.0], [1.0, 3.0], [4.0, 3.0]])
    expected = torch.tensor([[1 / 4, 3 / 4], [1 / 2, 1 / 2], [2 / 2.5, 0.5 / 2.5]])
    torch.testing.assert_close(with_coverage(exponentiated.log()).softmax(-1), expected)


def test_copying_adds_up_a_words_places_and_reaches_past_the_vocabulary():
    output = CopyingOutput(vocabulary=2, width=1)
    for weight in output.parameters():
        torch.nn.init.zeros_(weight)
    found = output(torch.zeros(1, 1), torch.tensor([[0.2, 0.5, 0.3]]), torch.tensor([[1, 3, 1]]))
    torch.testing.assert_close(found, torch.tensor([[0.25, 0.5, 0, 0.25, 0]]))


def test_a_source_numbers_phrases_as_they_are_said_and_reads_them_back():
    passage = whole_recording("talk", "en", "", ["Well, soft brushes. Brushes!"])
    words = [word for sentence in worded_sentences(passage) for word in sentence]
    assert words == ["well", ",", "soft", "brushes", ".", "brushes", "."]

    source = Source(words, passage, Vocabulary([*MARKS, "soft", "art"]))
    soft, art, brushes = len(MARKS), len(MARKS) + 1, len(MARKS) + 2 + 3
    assert source.occurrences("Brush") == [range(3, 4), range(5, 6)]
    assert [source.numbered(phrase) for phrase in ("soft brush", "art brushes", "fine art")] == [
        [soft, brushes],
        [art, brushes],
        [UNKNOWN, art],
    ]
    written = [
        (0.2, [art]),
        (0.9, [NULL]),
        (0.8, [UNKNOWN, art]),
        (0.7, [soft, brushes]),
        (0.1, [art]),
        (1, []),
    ]
    assert source.ranked(written) == ["soft brushes", "art"]
