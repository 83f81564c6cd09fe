import pytest

from corpus.readers import bundle_line
from corpus.transcript import Word


def aws_item(text, start=None, **fields):
    times = {} if start is None else {"start_time": str(start), "end_time": str(start + 0.5)}
    kind = "punctuation" if start is None else "pronunciation"
    return {"alternatives": [{"content": text}], "type": kind, **times, **fields}


def test_aws_speakers_join_by_time(said):
    turns = [{"start_time": "0.9", "speaker_label": "spk_0"}, {"start_time": "2", "speaker_label": "spk_1"}]
    items = [aws_item("Hi", 1), aws_item("."), aws_item("Hello", 2), aws_item("!")]
    assert said({"results": {"items": items, "speaker_labels": {"segments": turns}}}) == [
        (1000, 1500, "spk_0", "Hi."),
        (2000, 2500, "spk_1", "Hello!"),
    ]


def test_a_sentence_survives_the_other_channels_interruption(said):
    items = [
        aws_item("We", 1, channel_label="ch_0"),
        aws_item("Mm", 1.2, channel_label="ch_1"),
        aws_item("paint", 1.5, channel_label="ch_0"),
        aws_item("."),
    ]
    assert said({"results": {"items": items}}) == [
        (1000, 2000, "ch_0", "We paint."),
        (1200, 1700, "ch_1", "Mm"),
    ]


def test_japanese_words_are_joined_without_spaces(said):
    items = [aws_item("雲", 1), aws_item("です", 1.5), aws_item("。")]
    assert said({"results": {"items": items, "language_code": "ja-JP"}}) == [(1000, 2000, "", "雲です。")]


def test_azure_written_words_take_the_spoken_ones_times(read):
    words = [
        {"Word": word, "Offset": at * 10**7, "Duration": 10**7}
        for at, word in enumerate(["room", "twenty", "one"])
    ]
    best = {"Display": "Room 21.", "Words": words}
    [transcript] = read({"RecognitionStatus": "Success", "Offset": 0, "Duration": 3 * 10**7, "NBest": [best]})
    assert transcript.utterances[0].words == (Word(0, 1000, "Room"), Word(1000, 3000, "21."))


def test_azure_mono_saved_as_stereo_is_read_once_and_its_signed_address_is_not_kept(read):
    phrase = {"offsetMilliseconds": 500, "durationMilliseconds": 1000, "text": "Hi.", "locale": "es-ES"}
    phrases = [phrase | {"channel": channel} for channel in (0, 1)]
    [transcript] = read(
        {"source": "https://example.org/a.wav?sig=1", "combinedPhrases": [], "phrases": phrases}
    )
    assert bundle_line(transcript) == (
        b'{"id":"talk","title":"talk","language":"es","duration":1.5,'
        b'"utterances":[{"start":0.5,"end":1.5,"text":"Hi."}]}\n'
    )


GOOGLE = [
    {"word": "Hi.", "endOffset": "1s"},
    {"word": "Yo.", "start_time": {"seconds": "1"}, "endTime": "2.5s"},
]
TAGGED = [word | {"speakerTag": tag} for tag, word in enumerate(GOOGLE, 1)]
RESULTS = {"results": [{"alternatives": [{"words": words}]} for words in (GOOGLE[:1], GOOGLE[1:], TAGGED)]}


@pytest.mark.parametrize(
    "content", [RESULTS, {"response": RESULTS}, {"results": {"gs://a.wav": {"transcript": RESULTS}}}]
)
def test_googles_last_result_replaces_the_words_that_it_repeats(said, content):
    assert said(content) == [(0, 1000, "1", "Hi."), (1000, 2500, "2", "Yo.")]


def test_deepgrams_own_utterances_are_the_cuts_to_keep(said):
    words = [{"word": word, "start": at, "end": at + 1} for at, word in enumerate(["So", "we", "paint."])]
    results = {"channels": [{"alternatives": [{"words": words}]}], "utterances": words[:2]}
    assert said({"results": results}) == [(0, 3000, "", "So we paint.")]
    assert said({"results": results}, keep_cuts=True) == [(0, 1000, "", "So"), (1000, 3000, "", "we paint.")]


def test_assemblyais_utterances_are_not_taken_for_a_bundles(said):
    words = [{"text": "Hi.", "start": 250, "end": 900}]
    utterances = [{"text": "Hi.", "start": 250, "end": 900, "speaker": "A", "words": words}]
    content = {"id": "x", "confidence": 0.9, "text": "Hi.", "words": words, "utterances": utterances}
    assert said(content) == [(250, 900, "A", "Hi.")]


def test_revs_elements_join_as_they_are(said):
    elements = [
        {"type": "text", "value": value, "ts": at / 10, "end_ts": at / 10 + 0.1}
        if value.isalpha()
        else {"type": "punct", "value": value}
        for at, value in enumerate(["A", " ", '"', "co", "-", "op", '"', "."])
    ]
    assert said({"monologues": [{"speaker": 0, "elements": elements}]}) == [(0, 600, "0", 'A "co-op".')]


def test_youtubes_display_times_end_at_the_next_caption(read):
    events = [
        {"tStartMs": 0, "dDurationMs": 9000, "id": 1},
        {"tStartMs": 0, "dDurationMs": 4000, "segs": [{"utf8": "A"}, {"utf8": " <b>.", "tOffsetMs": 500}]},
        {"tStartMs": 1990, "aAppend": 1, "segs": [{"utf8": "\n"}]},
        {"tStartMs": 2000, "dDurationMs": 4000, "segs": [{"utf8": "Two."}]},
        {"tStartMs": 4000, "dDurationMs": 4000, "segs": [{"utf8": "Three."}]},
    ]
    assert [(each.end_ms, each.words) for each in read(events)[0].utterances] == [
        (2000, (Word(0, 500, "A"), Word(500, 2000, "<b>."))),
        (4000, ()),
        (8000, ()),
    ]


def test_podcast_segments_that_share_their_times_are_one_caption(said):
    segments = [
        {"speaker": "Ana", "startTime": 1, "endTime": 3, "body": "We paint"},
        {"startTime": 1, "endTime": 3, "body": "clouds."},
    ]
    assert said({"version": "1.0.0", "segments": segments}, keep_cuts=True) == [
        (1000, 3000, "Ana", "We paint clouds.")
    ]
