"""Trains the ranker on the train split's reference labels. It reads no other split."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import msgspec
import numpy as np
from numpy.typing import NDArray

from models_bench import encodings
from models_bench.folds import deal_folds
from models_bench.frozen_encoder import ENGLISH, FrozenEncoder, encoder_for
from models_bench.pretrained import language_warning
from models_bench.provenance import run_record
from models_bench.run_folder import RunPlan, RunRecord
from models_bench.summarize.clips import LEAST_WORDS, Clip, labelled_clips, sample_clips, selected_clips
from models_bench.summarize.ranker.chitchat import clip_row, learn_chitchat
from models_bench.summarize.ranker.cues import Cues, learn_cues
from models_bench.summarize.ranker.generosity import generosities, picked_share
from models_bench.summarize.ranker.network import train_network
from models_bench.summarize.ranker.settings import Settings
from models_bench.summarize.ranker.signals import TIMING, Floats, Signals, learn_rarity, measure
from models_bench.summarize.ranker.summarizer import Ranker, Scale, meanings_of, table
from models_bench.summarize.ranker.wording import wording
from models_bench.training_loop import Stopwatch
from models_bench.trees import grow_trees
from workspace.errors import Refused
from workspace.progress import Progress

# Many transcripts have no times, so they are hidden in this share of the training clips.
UNTIMED = 0.1


def train(plan: RunPlan, release: Path, folder: Path, progress: Progress) -> RunRecord:
    stopwatch, settings = Stopwatch(), msgspec.convert(plan.settings, Settings)
    available = training_clips(release)
    clips = sample_clips(available, settings.training_words, plan.seed)
    if not any(_picks(clip).any() for clip in clips):
        raise Refused(
            f"The release's train split has no picked utterance of {LEAST_WORDS} words or more; "
            "label some clips and release again."
        )
    languages = {clip.language for clip in clips}
    name = settings.encoder or encoder_for(languages, ENGLISH)
    notes = [warning] if (warning := language_warning(name, languages)) else []
    if len(clips) < len(available):
        notes.append(f"It learned from a sample of {len(clips):,} of {len(available):,} clips.")
    for line in (*notes, f"Loading {name}."):
        progress.log(line)

    encoder = FrozenEncoder(name)
    folds = deal_folds(release, [clip.recording for clip in clips], settings.folds)
    fit(clips, folds, encoder, settings, plan.seed, folder, progress).save(folder)
    encodings.trim()
    return run_record(
        plan,
        release,
        trained_on=[clip.recording for clip in clips],
        tuned_on=(),
        device=encoder.hardware,
        steps=settings.trees,
        seconds=stopwatch.seconds,
        findings={"training_clips": len(clips), "chitchat_clips": sum(not clip.extract for clip in clips)},
        notes=notes,
        base_model=encoder.name,
        base_model_revision=encoder.revision,
        packages=["lightgbm", "scikit-learn"],
    )


def training_clips(release: Path) -> list[Clip]:
    """Those with no extract are chit-chat."""
    labelled = [*labelled_clips(release, "train"), *selected_clips(release, "train", only_chitchat=True)]
    return [clip for clip in labelled if clip.candidates]


def fit(
    clips: Sequence[Clip],
    folds: Sequence[int],
    encoder: FrozenEncoder,
    settings: Settings,
    seed: int,
    folder: Path,
    progress: Progress,
) -> Ranker:
    """Chit-chat teaches only the chit-chat chance. An utterance's chance supposes that its clip is none."""
    rarity, signals = _measure(clips, encoder, settings.in_context, progress)
    picks = list(map(_picks, clips))
    summarized = [at for at, clip in enumerate(clips) if clip.extract]
    # A clip is described by cues that were learned without it, as an unseen clip will be.
    cues: dict[int, Cues] = {}
    for fold in sorted(set(folds)):
        others = [at for at in summarized if folds[at] != fold]
        cues[fold] = learn_cues([signals[at] for at in others], [picks[at] for at in others], encoder.width)
        progress.advance("Learning cues", len(cues), len(set(folds)))
    clip_rows = np.array([clip_row(each, cues[fold]) for each, fold in zip(signals, folds, strict=True)])

    truths, meanings = [picks[at] for at in summarized], [signals[at].meanings for at in summarized]
    share = picked_share(truths)
    tables = [table(signals[at], cues[folds[at]], share) for at in summarized]
    for untimed in Random(seed).sample(tables, int(UNTIMED * len(tables))):
        untimed[:, -TIMING:] = np.nan
    trees = grow_trees(
        tables,
        truths,
        trees=settings.trees,
        seed=seed,
        folder=folder,
        progress=progress,
        offsets=generosities(truths),
    )
    scale, networks = _scale(np.concatenate(tables)), []
    standard = list(map(scale.standard, tables))
    for number in range(settings.networks):
        progress.advance("Training networks", number, settings.networks)
        own_seed = Random(f"{seed}/{number}").getrandbits(63)
        networks.append(train_network(standard, meanings, truths, epochs=settings.epochs, seed=own_seed))
    return Ranker(
        encoder=encoder,
        in_context=settings.in_context,
        rarity=rarity,
        cues=Cues(
            np.mean([each.of_phrasing for each in cues.values()], axis=0),
            np.mean([each.of_meanings for each in cues.values()], axis=0),
        ),
        picked_share=share,
        trees=trees,
        scale=scale,
        networks=networks,
        of_chitchat=learn_chitchat(clip_rows, [not clip.extract for clip in clips]),
    )


def _picks(clip: Clip) -> NDArray[np.bool_]:
    return np.isin([said.index for said in clip.candidates], clip.extract)


def _measure(
    clips: Sequence[Clip], encoder: FrozenEncoder, in_context: bool, progress: Progress
) -> tuple[Floats, list[Signals]]:
    meanings: list[Floats] = []
    for clip in clips:
        meanings.append(meanings_of(clip, encoder, in_context))
        progress.advance("Encoding", len(meanings), len(clips))
    wordings = list(map(wording, clips))
    rarity = learn_rarity(wordings)
    return rarity, [measure(*each, rarity) for each in zip(clips, wordings, meanings, strict=True)]


def _scale(rows: Floats) -> Scale:
    known = np.ma.masked_invalid(rows)
    # A column that never varied, such as timing in untimed text, is silenced: nothing was learned of it.
    deviations = known.std(axis=0).filled(0)
    return Scale(known.mean(axis=0).filled(0), np.where(deviations > 1e-4, deviations, np.inf))
