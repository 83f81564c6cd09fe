import pytest

from corpus.transcript import Word

SEGMENT = {"start": 1, "end": 3, "text": " Hi. Go on."}
WORDS = [
    {"word": text, "start": 1 + at / 2, "end": 1.4 + at / 2}
    for at, text in enumerate([" Hi.", " Go", " on."])
]


@pytest.mark.parametrize(
    "content",
    [
        {"segments": [SEGMENT | {"words": WORDS, "avg_logprob": float("nan")}], "word_segments": WORDS},
        {"segments": [SEGMENT], "words": [word | {"word": word["word"].strip(" .")} for word in WORDS]},
        [SEGMENT | {"seek": 0, "words": WORDS}],
    ],
)
def test_sentences_are_cut_at_their_word_times(read, content):
    assert [(each.start_ms, each.end_ms, each.words) for each in read(content)[0].utterances] == [
        (1000, 1400, (Word(1000, 1400, "Hi."),)),
        (1500, 3000, (Word(1500, 1900, "Go"), Word(2000, 2400, "on."))),
    ]


def test_words_that_do_not_fit_a_corrected_text_give_way(said):
    assert said({"segments": [SEGMENT | {"text": "Hello.", "words": WORDS}]}) == [(1000, 3000, "", "Hello.")]


@pytest.mark.parametrize(("stated", "code"), [("japanese", "ja"), ("auto", "es"), (None, "es")])
def test_the_stated_language(read, stated, code):
    assert read({"segments": [SEGMENT], "language": stated}, language="es")[0].language == code


def test_a_bad_segment_is_named(refusal):
    assert refusal({"segments": [SEGMENT, {"start": 4}]}) == (None, "segments[1] has no text")


def test_whisper_cpp_tokens_become_words(read):
    texts = ["[_BEG_]", " Photo", "shop", " runs", ".", "[_TT_5]"]
    tokens = [
        {"text": text, "offsets": {"from": at * 100, "to": at * 100 + 100}} for at, text in enumerate(texts)
    ]
    segment = {"offsets": {"from": 0, "to": 600}, "text": " Photoshop runs.", "tokens": tokens}
    [utterance] = read({"transcription": [segment]})[0].utterances
    assert utterance.words == (Word(100, 300, "Photoshop"), Word(300, 500, "runs."))


def test_the_transformers_pipeline_and_an_api_result_with_only_words(said):
    chunks = [{"timestamp": [1.0, 3.0], "text": " Hi there."}]
    assert said({"text": "Hi there.", "chunks": chunks}) == [(1000, 3000, "", "Hi there.")]
    words = [word | {"word": word["word"].strip(" .")} for word in WORDS]
    assert said({"text": "Hi. Go on.", "words": words}) == [
        (1000, 1400, "", "Hi."),
        (1500, 2400, "", "Go on."),
    ]
