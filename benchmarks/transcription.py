"""Times and scores a recogniser beside a plain `transformers` pipeline, and checks its word times.

Both sides run the same model on the same files, and neither is charged for loading. The pipeline is handed
decoded samples and searches greedily, while Earmark's time includes decoding, finding speech and its beams.
"""

import argparse
import os
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jiwer
import transformers

from benchmarks.keyphrase_speed import timed
from corpus.readers import read_file
from corpus.recognition import RECOGNISERS
from corpus.text.language import language
from corpus.transcript import Utterance, Word
from models_bench.metrics.word_errors import align, character_error_rate, spoken_words, word_error_rate
from models_bench.speech.recogniser import load_recogniser, model_files
from models_bench.speech.sound import Sound, decoded
from models_bench.speech.transcription import Transcriber
from workspace.text_table import table

ENGLISH = language("en")
FIXTURES = Path(__file__).parent.parent / "fixtures"


def meetings() -> dict[Path, str]:
    folder = Path(os.environ["EARMARK_SAMPLES"], "data", "audio")
    return {path: path.with_suffix(".reference").read_text() for path in sorted(folder.glob("*.wav"))}


def ours(transcriber: Transcriber, path: Path) -> str:
    with decoded(path) as sound:
        return " ".join(each.text for each in transcriber.by_silence(sound, path.stem).utterances)


def compare(model: str, *, plain: bool) -> str:
    references, samples, seconds = meetings(), [], 0.0
    for path in references:
        with decoded(path) as sound:
            samples.append(sound.between(0, sound.duration_ms))
            seconds += sound.duration_ms / 1000
    rows = []

    def score(name: str, texts: Sequence[str], cpu: float) -> None:
        pairs = zip(references.values(), texts, strict=True)
        passages = [passage for said, heard in pairs for passage in align([said], [heard], ENGLISH)]
        rates = (f"{100 * (rate(passages) or 0):.1f}" for rate in (word_error_rate, character_error_rate))
        rows.append([name, *rates, f"{cpu:.1f}", f"{seconds / cpu:.1f}"])

    transcriber = Transcriber(load_recogniser(model))
    with timed() as took:
        texts = [ours(transcriber, path) for path in references]
    score("Earmark", texts, took.cpu)
    if plain:
        transformers.logging.set_verbosity_error()
        pipeline: Any = transformers.pipeline("automatic-speech-recognition", str(model_files(model).folder))
        greedy = {"generate_kwargs": {"num_beams": 1}} if model.startswith("whisper") else {}
        for name, times in (("pipeline", "word"), ("pipeline, no word times", None)):
            with timed() as took:
                texts = [pipeline(each, return_timestamps=times, **greedy)["text"] for each in samples]
            score(name, texts, took.cpu)
    return table((model, "WER", "CER", "CPU seconds", "times real time"), rows)


def word_times(model: str, seconds: int) -> str:
    """Over the words that were heard right, in the opening of each of the demo's recordings."""
    transcriber, starts, ends, words = Transcriber(load_recogniser(model)), [], [], 0
    for true in read_file(FIXTURES / "recordings.jsonl", language="en"):
        opening = [each for each in true.utterances if each.end_ms <= seconds * 1000]
        with decoded(FIXTURES / "media" / true.media) as sound:
            found = transcriber.by_silence(Sound(sound.file, opening[-1].end_ms + 200), true.id)
        said, heard = _words(opening), _words(found.utterances)
        words += len(said)
        reference, hypothesis = (" ".join(word.text for word in each) for each in (said, heard))
        for chunk in jiwer.process_words(reference, hypothesis).alignments[0]:
            for step in range(chunk.ref_end_idx - chunk.ref_start_idx if chunk.type == "equal" else 0):
                truth, word = said[chunk.ref_start_idx + step], heard[chunk.hyp_start_idx + step]
                starts.append(abs(word.start_ms - truth.start_ms))
                ends.append(abs(word.end_ms - truth.end_ms))
    rows = [
        [name, round(statistics.median(off)), round(statistics.quantiles(off, n=20)[-1])]
        for name, off in (("start", starts), ("end", ends))
    ]
    return table((f"{model}, {len(starts)} of {words} words", "median ms off", "95th percentile"), rows)


def _words(utterances: Sequence[Utterance]) -> list[Word]:
    timed_words = (word for utterance in utterances for word in utterance.words)
    return [
        Word(word.start_ms, word.end_ms, text)
        for word in timed_words
        if (text := "".join(spoken_words(word.text, ENGLISH)))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", choices=RECOGNISERS)
    parser.add_argument("--no-plain", action="store_true", help="leave out the pipeline")
    parser.add_argument("--word-times", type=int, metavar="SECONDS", help="check these instead")
    options = parser.parse_args()
    for model in options.models:
        if options.word_times:
            print(word_times(model, options.word_times), end="\n\n", flush=True)
        else:
            print(compare(model, plain=not options.no_plain), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
