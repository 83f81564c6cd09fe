"""Trains the keyphraser in stages. Each learns from what the one before said of unseen passages."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import torch
from msgspec import Struct
from torch import nn

from corpus.transcript import Split
from models_bench.batches import Batches
from models_bench.folds import deal_folds
from models_bench.frozen_encoder import FrozenEncoder, encoder_for
from models_bench.keyphrase.keyphraser.candidates import Candidates, find_candidates
from models_bench.keyphrase.keyphraser.examples import Encoding, Example, by_recording
from models_bench.keyphrase.keyphraser.extractor import Keyphraser
from models_bench.keyphrase.keyphraser.memory import Memory, remember
from models_bench.keyphrase.keyphraser.network import Committee
from models_bench.keyphrase.keyphraser.picking import Picking, tune_picking
from models_bench.keyphrase.keyphraser.ranking import Ranker, shortlist
from models_bench.keyphrase.keyphraser.reading import Reading, read
from models_bench.keyphrase.keyphraser.settings import Settings
from models_bench.keyphrase.passages import labelled_passages
from models_bench.keyphrase.word_table import Tally
from models_bench.pretrained import language_warning
from models_bench.provenance import run_record
from models_bench.run_folder import CurvePoint, Level, RunPlan, RunRecord
from models_bench.training_loop import Stopwatch, take_steps
from models_bench.trees import Trees
from workspace.errors import Refused
from workspace.progress import Progress

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
TUNING_SEGMENTS, TUNING_WORDS = 200, 1_000_000
LEAST_TO_TUNE = 20
TAGGING_WEIGHT = 0.6
WARMUP = 0.1


class Sample(Struct):
    recordings: list[tuple[list[Reading], list[int]]] = []
    """All of each one's passages, and the places of those to learn from."""
    languages: set[str] = set()
    available: int = 0

    @property
    def readings(self) -> list[Reading]:
        return [readings[at] for readings, wanted in self.recordings for at in wanted]

    def examples(self, encoding: Encoding, stage: str, progress: Progress) -> list[Example]:
        examples, total = [], len(self.readings)
        for readings, wanted in self.recordings:
            for example in encoding.examples(readings, wanted):
                examples.append(example)
                progress.advance(stage, len(examples), total)
        return examples


def train(plan: RunPlan, release: Path, folder: Path, progress: Progress) -> RunRecord:
    stopwatch = Stopwatch()
    settings, level = msgspec.convert(plan.settings, Settings), plan.level
    assert level is not None
    training = _sample(
        release, level, "train", settings.training_segments, settings.training_words, plan.seed
    )
    tuning = _sample(release, level, "validation", TUNING_SEGMENTS, TUNING_WORDS, plan.seed)
    readings = training.readings
    if not readings:
        raise Refused(
            f"The release's train split has no {level} with keyphrases; label some and release again."
        )
    name = settings.encoder or encoder_for(training.languages, ENGLISH_ENCODER)
    notes = [warning] if (warning := language_warning(name, training.languages)) else []
    if len(readings) < training.available:
        notes.append(f"It learned from a sample of {len(readings):,} of {training.available:,} {level}.")
    if len(tuning.readings) < LEAST_TO_TUNE:
        notes.append(f"Fewer than {LEAST_TO_TUNE} validation {level} have keyphrases, so nothing was tuned.")
        tuning = Sample()
    for line in (*notes, f"Loading {name}."):
        progress.log(line)

    encoder = FrozenEncoder(name)
    holders = Tally.of(reading.stems.keys for reading in readings)
    encoding = Encoding(encoder, holders, len(readings), settings.excerpt_words)
    folds = deal_folds(release, [reading.recording for reading in readings], settings.folds)
    examples = training.examples(encoding, "Encoding", progress)
    memory, passages = _remember(examples, folds, encoder, progress)
    committee, steps = _train_committee(passages, folds, settings, plan.seed, folder, stopwatch, progress)
    ranker = _train_ranker(passages, folds, committee, settings, plan.seed, progress)
    keyphraser = Keyphraser(encoding, memory, committee, ranker, Picking())
    findings = {
        "training_passages": len(passages),
        "known_phrases": len(memory.known),
        "candidate_recall": sum(int(passage.chosen.sum()) for passage in passages)
        / sum(len(reading.labelled) for reading in readings),
    }
    if tuning.recordings:
        findings |= _tune(keyphraser, tuning.examples(encoding, "Tuning", progress))
    keyphraser.save(folder)
    return run_record(
        plan,
        release,
        trained_on=[reading.recording for reading in readings],
        tuned_on=[reading.recording for reading in tuning.readings],
        device=encoder.hardware,
        steps=steps,
        seconds=stopwatch.seconds,
        findings=findings | msgspec.structs.asdict(keyphraser.picking),
        notes=notes,
        base_model=encoder.name,
        base_model_revision=encoder.revision,
        packages=["lightgbm"],
    )


def _sample(
    release: Path, level: Level, split: Split, segments_left: int, words_left: int, seed: int
) -> Sample:
    passages = labelled_passages(release, level, split)
    sample = Sample(available=sum(bool(passage.keyphrases) for passage in passages))
    recordings = [held for held in by_recording(passages) if any(passages[at].keyphrases for at in held)]
    Random(seed).shuffle(recordings)
    for held in recordings:
        if segments_left <= 0 or words_left <= 0:
            break
        readings = [read(passages[at]) for at in held]
        wanted = [at for at, each in enumerate(readings) if each.labelled and len(each.keys)][:segments_left]
        sample.recordings.append((readings, wanted))
        sample.languages.add(passages[held[0]].language)
        segments_left -= len(wanted)
        words_left -= sum(len(reading.words) for reading in readings)
    return sample


def _remember(
    examples: Sequence[Example], folds: Sequence[int], encoder: FrozenEncoder, progress: Progress
) -> tuple[Memory, list[Candidates]]:
    """The memory of all, and each example's candidates as the other folds' memory finds them."""
    texts = sorted({phrase.text for example in examples for phrase in example.reading.labelled})
    meanings = dict(zip(texts, encoder.embed(texts), strict=True))
    found: dict[int, Candidates] = {}
    for fold in sorted(set(folds)):
        others = [example for example, own in zip(examples, folds, strict=True) if own != fold]
        memory = remember(others, meanings, encoder.width)
        for at in (at for at, own in enumerate(folds) if own == fold):
            found[at] = find_candidates(examples[at], memory)
            progress.advance("Finding candidates", len(found), len(examples))
    return remember(examples, meanings, encoder.width), [found[at] for at in range(len(examples))]


class _Batching(Struct):
    epochs: int
    batch_size: int
    steps: None = None
    accumulation: int = 1
    length_buckets: bool = True


def _train_committee(
    passages: Sequence[Candidates],
    folds: Sequence[int],
    settings: Settings,
    seed: int,
    folder: Path,
    stopwatch: Stopwatch,
    progress: Progress,
) -> tuple[Committee, int]:
    torch.manual_seed(seed)
    first = passages[0]
    sizes = [table.shape[1] for table in (first.example.vectors, first.word_features, first.features)]
    committee = Committee(sizes, settings)
    committee.fit_scales(passages)
    shares = [
        [passage for passage, fold in zip(passages, folds, strict=True) if fold != member] or list(passages)
        for member in range(settings.folds)
    ]
    batching = _Batching(settings.epochs, settings.batch_size)
    orders = [
        Batches([len(passage.word_features) for passage in share], batching, seed + member)
        for member, share in enumerate(shares)
    ]
    steps = min(settings.most_steps, max(settings.least_steps, *(order.steps for order in orders)))
    optimizer = torch.optim.AdamW(committee.parameters(), weight_decay=0.05, fused=True)

    def backward(step: int) -> CurvePoint:
        rate = min(step / (WARMUP * steps), (steps + 1 - step) / ((1 - WARMUP) * steps), 1)
        optimizer.param_groups[0]["lr"] = settings.learning_rate * rate
        measures = {"choosing": 0.0, "tagging": 0.0}
        for member, (share, order) in enumerate(zip(shares, orders, strict=True)):
            choosing, tagging = committee.losses(member, [share[at] for at in order.of_step(step)[0]])
            torch.autograd.backward(choosing + TAGGING_WEIGHT * tagging)
            nn.utils.clip_grad_norm_(committee.members[member].parameters(), 1)
            measures["choosing"] += choosing.item() / settings.folds
            measures["tagging"] += TAGGING_WEIGHT * tagging.item() / settings.folds
        return CurvePoint(step, sum(measures.values()), measures)

    take_steps(
        committee,
        optimizer,
        backward,
        steps=steps,
        seed=seed,
        checkpoint_every=settings.checkpoint_every,
        folder=folder,
        stopwatch=stopwatch,
        progress=progress,
    )
    return committee, steps


def _train_ranker(
    passages: Sequence[Candidates],
    folds: Sequence[int],
    committee: Committee,
    settings: Settings,
    seed: int,
    progress: Progress,
) -> Ranker:
    shortlists, truths = [], []
    for passage, fold in zip(passages, folds, strict=True):
        shortlists.append(shortlist(passage, committee.score(passage, fold)))
        truths.append(passage.chosen[shortlists[-1].rows])
        progress.advance("Shortlisting", len(shortlists), len(passages))
    grown = count(1)

    def on_tree(_tree: int, _loss: float) -> None:
        progress.advance("Growing trees", next(grown), 2 * settings.trees)

    grow = partial(Trees.fit, truths=truths, trees=settings.trees, seed=seed, on_tree=on_tree)
    return Ranker(grow([each.guided for each in shortlists]), grow([each.unguided for each in shortlists]))


def _tune(keyphraser: Keyphraser, examples: Sequence[Example]) -> dict[str, Any]:
    passages = [find_candidates(example, keyphraser.memory) for example in examples]
    shortlists = [keyphraser.shortlist(passage) for passage in passages]
    log_odds = [keyphraser.ranker.log_odds(listed) for listed in shortlists]
    keyphraser.picking, at_3, at_m = tune_picking(passages, shortlists, log_odds)
    return {"tuning_passages": len(passages), "tuning_f1_at_3": at_3, "tuning_f1_at_m": at_m}
