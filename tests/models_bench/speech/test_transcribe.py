"""The command, with the real Whisper tiny."""

import io
import json

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from corpus.text.language import language
from models_bench.metrics.word_errors import align, word_error_rate
from models_bench.predict import predict
from models_bench.speech import whisper
from models_bench.speech.sound import RATE, decoded
from models_bench.speech.transcription import Transcriber
from tests.cast import write_bundle
from tests.models_bench.speech.sounds import Counter, quiet, speech, video, wav
from workspace.files import StoredFolder

SAMPLES, UTTERANCES = speech(2, count=2)


def transcribe(folder, content, *options, name="talk.wav"):
    (folder / name).write_bytes(content)
    printed = io.StringIO()
    call_command("transcribe", folder / name, "--model", "whisper-tiny", *map(str, options), stdout=printed)
    return json.loads(printed.getvalue())


def errors(said, heard):
    return word_error_rate(
        align(*([each["text"] for each in side] for side in (said, heard)), language("en"))
    )


def test_words_keep_their_times_across_a_long_silence_and_the_model_is_named(tmp_path):
    talk = transcribe(tmp_path, wav(np.concatenate([quiet(40), SAMPLES, quiet(40)])))
    assert (talk["id"], talk["language"], talk["media"]) == ("talk", "en", "talk.wav")
    assert talk["transcribed_by"].startswith("openai/whisper-tiny@")
    assert errors(UTTERANCES, talk["utterances"]) < 0.2
    assert talk["utterances"][0]["words"][0]["start"] == pytest.approx(40 + UTTERANCES[0]["start"], abs=0.3)
    assert talk["utterances"][-1]["words"][-1]["end"] == pytest.approx(40 + UTTERANCES[-1]["end"], abs=0.3)


@pytest.mark.parametrize(
    "content",
    [wav(SAMPLES, -SAMPLES), wav(0 * SAMPLES, SAMPLES), wav(SAMPLES[::2], rate=8000), wav(SAMPLES / 50)],
    ids=["opposed stereo", "one channel of two", "8 kHz", "very quiet"],
)
def test_awkward_sound_is_heard(tmp_path, content):
    assert errors(UTTERANCES, transcribe(tmp_path, content)["utterances"]) < 0.25


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (wav(quiet(5)), "no speech was heard"),
        (wav(np.random.default_rng(0).normal(0, 0.1, 5 * RATE)), "no speech was heard"),
        (wav(0.3 * np.sin(np.arange(5 * RATE) / 6)), "no speech was heard"),
        (video(2, ["video"]), "no sound track"),
        (video(2)[:40], "damaged, cut short"),
        (b"", "is empty"),
    ],
    ids=["silence", "noise", "a tone", "no sound", "only a header", "empty"],
)
def test_a_file_without_speech_gets_a_sentence_and_no_text(tmp_path, content, cause):
    with pytest.raises(CommandError, match=f"talk.wav: .*{cause}"):
        transcribe(tmp_path, content)


def test_a_truncated_video_gives_what_it_holds_and_says_so(tmp_path, capsys):
    whole = video(30)
    talk = transcribe(tmp_path, whole[: len(whole) // 2], name="talk.webm")
    assert "hear me" in " ".join(each["text"] for each in talk["utterances"])
    assert "of 30 seconds; the file may be cut short" in capsys.readouterr().err


def test_cut_by_a_reference_it_keeps_that_ones_utterances(tmp_path):
    reference = write_bundle(tmp_path / "talk.jsonl", [{"id": "talk", "utterances": UTTERANCES}])
    heard = transcribe(tmp_path, wav(SAMPLES), "--reference", reference)["utterances"]
    assert [each["start"] for each in heard] == pytest.approx(
        [each["start"] for each in UTTERANCES], abs=0.001
    )
    assert max(errors([said], [its]) for said, its in zip(UTTERANCES, heard, strict=True)) < 0.3


def test_a_teaser_is_predicted_from_media(tmp_path):
    (tmp_path / "talk.wav").write_bytes(wav(SAMPLES))
    [teaser] = predict("first-words", tmp_path / "talk.wav", recogniser="whisper-tiny")
    assert teaser.recording == "talk"
    assert "lighthouse" in teaser.text


def test_after_a_kill_only_the_rest_is_heard(tmp_path):
    parts = [part for n in range(20) for part in (SAMPLES[: RATE + 800 * n], quiet(2))]
    with decoded(io.BytesIO(wav(np.concatenate(parts)))) as sound:
        unbroken, resumed, kept = Counter(), Counter(), StoredFolder(tmp_path)
        whole = Transcriber(unbroken).by_silence(sound, "talk")
        with pytest.raises(KeyboardInterrupt):
            Transcriber(Counter(fails_after=2), checkpoints=kept).by_silence(sound, "talk")
        assert Transcriber(resumed, checkpoints=kept).by_silence(sound, "talk") == whole
    assert (len(whole.utterances), unbroken.calls, resumed.calls) == (20, 3, 1)


@pytest.mark.parametrize(
    ("gpus", "library", "used"), [(1, "libabsent.so", False), (1, None, True), (0, None, False)]
)
def test_whisper_takes_a_gpu_only_where_its_library_loads(monkeypatch, gpus, library, used):
    """`None` is the running program, which always loads."""
    monkeypatch.setattr(whisper.ctranslate2, "get_cuda_device_count", lambda: gpus)
    monkeypatch.setattr(whisper, "CUBLAS", library)
    assert whisper.has_usable_gpu() == used
