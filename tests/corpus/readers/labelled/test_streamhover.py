import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.readers.labelled.plain_pickle import plain_values
from corpus.transcript import AbstractSentence, SummaryAnnotation


def clip(number, offset, picks, abstract):
    said = [{"display": f"part {at}", "offset": offset + at, "duration": 1.0} for at in range(2)]
    return (
        said,
        abstract,
        picks,
        41,
        number,
        "Clouds",
        "https://example.org/41",
        "https://example.org/41.json?sig=1",
    )


@pytest.mark.parametrize("protocol", range(6))
@pytest.mark.parametrize("third_offset", [605.0, 5.0])
def test_clips_become_one_recording_that_knows_which_are_missing(read, protocol, third_offset):
    content = pickle.dumps(
        [clip(2, third_offset, [1], "The end."), clip(0, 5.0, [0], "The start.")], protocol
    )
    [video] = read(content, name="Behance_val.pkl")
    assert (video.id, video.title, video.split, video.source_url) == (
        "41",
        "Clouds",
        "validation",
        "https://example.org/41",
    )
    assert [each.start_ms for each in video.utterances] == [5000, 6000, 605_000, 606_000]
    abstract = (AbstractSentence("The start.", clip=0), AbstractSentence("The end.", clip=2))
    assert video.annotations == (
        SummaryAnnotation(
            annotator="official", extract=(0, 3), abstract=abstract, clips=(0, 2), clip_seconds=300
        ),
    )


def test_a_pick_outside_its_clip_is_refused(refusal):
    cause = "clip 0 of video 41 picks an utterance that it does not have"
    assert refusal(pickle.dumps([clip(0, 5.0, [2], "")])) == (None, cause)


PLAIN = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


@given(PLAIN, st.integers(0, 5))
def test_plain_data_reads_as_python_wrote_it(value, protocol):
    assert plain_values(pickle.dumps(value, protocol)) == value
