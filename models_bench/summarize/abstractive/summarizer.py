"""BART or T5 writes each clip's abstract: as published, or as a run fine-tuned it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from corpus.text.language import language
from models_bench.pretrained import language_warning, load_generator
from models_bench.run_folder import RunRecord
from models_bench.seq2seq.model import Seq2Seq
from models_bench.seq2seq.tuning import load_tuned
from models_bench.summarize.abstractive.settings import PRESETS, Settings
from models_bench.summarize.clips import Abstractive, Clip
from workspace.progress import Progress


def input_of(clip: Clip, settings: Settings) -> str:
    return language(clip.language).join([settings.prefix, *(said.text for said in clip.candidates)])


def load(run: RunRecord, folder: Path, languages: set[str], progress: Progress) -> Abstractive:
    settings = msgspec.convert(run.settings, Settings)
    if run.steps:
        return _writing(settings, lambda: load_tuned(run, folder, settings))
    return _untuned(settings, run.base_model, run.base_model_revision)


def _untuned(settings: Settings, name: str | None = None, revision: str | None = None) -> Abstractive:
    return _writing(
        settings,
        lambda: Seq2Seq(load_generator(name or settings.base_model, revision=revision), settings).ready(),
    )


def decoding_of(settings: Settings) -> dict[str, Any]:
    decoding: dict[str, Any] = {
        "num_beams": settings.beams,
        "min_new_tokens": settings.least_tokens,
        "no_repeat_ngram_size": settings.no_repeats,
    }
    if settings.beams > 1:
        decoding |= {"early_stopping": True, "length_penalty": settings.length_penalty}
    return decoding


def _writing(settings: Settings, load_model: Callable[[], Seq2Seq]) -> Abstractive:
    def write(clips: Sequence[Clip], progress: Progress) -> list[str]:
        if warning := language_warning(settings.base_model, {clip.language for clip in clips}):
            progress.log(warning)
        # Given nothing, a model would make something up.
        inputs = [input_of(clip, settings) for clip in clips if clip.candidates]
        written = iter(load_model().write_texts(inputs, progress, what="clips", **decoding_of(settings)))
        return [next(written) if clip.candidates else "" for clip in clips]

    return Abstractive(write)


bart, t5 = (_untuned(PRESETS[name]["default"]) for name in ("bart", "t5"))
