"""Trains the segmenter's cues and trees, then tunes where it places boundaries on the validation split."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict, replace
from numpy.typing import NDArray

from models_bench.folds import deal_folds
from models_bench.frozen_encoder import ENGLISH, FrozenEncoder, encoder_for
from models_bench.keyphrase.recordings import Recording, labelled_recordings
from models_bench.keyphrase.segmenter.boundaries import TrainedSegmenter, table
from models_bench.keyphrase.segmenter.cues import Cues, learn_cues
from models_bench.keyphrase.segmenter.placing import Placing, tune_placing
from models_bench.keyphrase.segmenter.settings import Settings
from models_bench.keyphrase.segmenter.signals import Floats, Signals, measure
from models_bench.pretrained import language_warning
from models_bench.provenance import run_record
from models_bench.run_folder import RunPlan, RunRecord
from models_bench.training_loop import Stopwatch
from models_bench.trees import grow_trees
from workspace.errors import Refused
from workspace.progress import Progress

LEAST_TO_TUNE = 20
# Many transcripts lack times or speakers, so each is hidden from this share of the training rows.
HIDDEN = 0.2


def train(plan: RunPlan, release: Path, folder: Path, progress: Progress) -> RunRecord:
    stopwatch = Stopwatch()
    settings, level = msgspec.convert(plan.settings, Settings), plan.level
    assert level is not None
    available = labelled_recordings(release, level, "train")
    recordings = _sample(available, settings.training_words, plan.seed)
    tuning = _sample(
        labelled_recordings(release, level, "validation"), settings.training_words // 3, plan.seed
    )
    if not _boundaries(recordings):
        raise Refused(
            f"The release's train split has no boundary between {level}; label some and release again."
        )
    languages = {recording.language for recording in recordings}
    name = settings.encoder or encoder_for(languages, ENGLISH)
    notes = [warning] if (warning := language_warning(name, languages)) else []
    if len(recordings) < len(available):
        notes.append(f"It learned from a sample of {len(recordings):,} of {len(available):,} recordings.")
    if _boundaries(tuning) < LEAST_TO_TUNE:
        notes.append(f"The validation split has fewer than {LEAST_TO_TUNE} boundaries, so nothing was tuned.")
        tuning = []
    for line in (*notes, f"Loading {name}."):
        progress.log(line)

    encoder = FrozenEncoder(name)
    examples = []
    for recording in recordings:
        starts = np.isin(np.arange(len(recording.utterances)), recording.firsts[1:])
        examples.append((measure(recording, encoder), starts))
        progress.advance("Encoding", len(examples), len(recordings))
    utterances = sum(len(starts) for _, starts in examples)
    placing = Placing(segment_utterances=(utterances - len(recordings)) / _boundaries(recordings))
    folds = deal_folds(release, [recording.id for recording in recordings], settings.folds)
    cues, tables = _cross_fit(examples, folds, placing, plan.seed, progress)
    truths = [starts[1:] for _, starts in examples]
    trees = grow_trees(tables, truths, trees=settings.trees, seed=plan.seed, folder=folder, progress=progress)
    segmenter = TrainedSegmenter(encoder, cues, trees, placing)
    findings = {"training_boundaries": _boundaries(recordings)} | _tune(segmenter, tuning, progress)
    segmenter.save(folder)
    return run_record(
        plan,
        release,
        trained_on=[recording.id for recording in recordings],
        tuned_on=[recording.id for recording in tuning],
        device=encoder.hardware,
        steps=settings.trees,
        seconds=stopwatch.seconds,
        findings=findings | asdict(segmenter.placing),
        notes=notes,
        base_model=encoder.name,
        base_model_revision=encoder.revision,
        packages=["lightgbm", "scikit-learn"],
    )


def _boundaries(recordings: Sequence[Recording]) -> int:
    return sum(len(recording.firsts) - 1 for recording in recordings)


def _sample(recordings: list[Recording], words: int, seed: int) -> list[Recording]:
    several = [recording for recording in recordings if len(recording.utterances) > 1]
    Random(seed).shuffle(several)
    totals = np.cumsum([sum(said.word_count for said in each.utterances) for each in several])
    return several[: np.searchsorted(totals, words) + 1]


def _cross_fit(
    examples: Sequence[tuple[Signals, NDArray[np.bool_]]],
    folds: Sequence[int],
    placing: Placing,
    seed: int,
    progress: Progress,
) -> tuple[Cues, list[Floats]]:
    """The folds' mean cues, and each recording's rows under the cues that were learned without it."""
    generator, width = np.random.default_rng(seed), examples[0][0].meanings.shape[1]
    cues: dict[int, Cues] = {}
    for fold in sorted(set(folds)):
        cues[fold] = learn_cues(
            [each for each, own in zip(examples, folds, strict=True) if own != fold], width
        )
        progress.advance("Learning cues", len(cues), len(set(folds)))
    tables = []
    for (signals, starts), fold in zip(examples, folds, strict=True):
        untimed, unnamed = generator.random((2, len(starts), 1)) < HIDDEN
        shown = replace(
            signals,
            timing=np.where(untimed, np.nan, signals.timing),
            speakers=np.where(unnamed, np.nan, signals.speakers),
        )
        tables.append(table(shown, cues[fold], placing.segment_utterances)[1:])
    mean = Cues(
        np.mean([each.of_words for each in cues.values()], axis=0),
        np.mean([each.of_meanings for each in cues.values()], axis=0),
    )
    return mean, tables


def _tune(segmenter: TrainedSegmenter, recordings: Sequence[Recording], progress: Progress) -> dict[str, Any]:
    chances = []
    for recording in recordings:
        chances.append(segmenter.chances(recording))
        progress.advance("Tuning", len(chances), len(recordings))
    if not (tuned := tune_placing(segmenter.placing, recordings, chances)):
        return {}
    segmenter.placing, pk, window_diff = tuned
    return {"tuning_recordings": len(recordings), "tuning_pk": pk, "tuning_window_diff": window_diff}
