"""Fine-tunes wav2vec 2.0 on a release's utterances, with its convolutions frozen as in the paper."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

import msgspec
import torch
from torch import Tensor

from annotation.releases.format import RecordingRow, ReleasedUtterance
from corpus.text.language import language
from models_bench.fitting import Fitting
from models_bench.metrics.word_errors import spoken_words
from models_bench.run_folder import RunPlan, RunRecord
from models_bench.speech.cutting import Fragment
from models_bench.speech.recogniser import model_files
from models_bench.speech.released import NEEDS, sound_of, spoken_recordings
from models_bench.speech.settings import Settings
from models_bench.speech.sound import PER_MS, STORED, Sound, Unheard, levelled
from models_bench.speech.wav2vec import Wav2Vec, least_steps, load_wav2vec
from workspace.errors import Refused
from workspace.progress import Progress

STEP_MS = 20
"""The model writes at most one letter in this time."""
MOST_OVERLAP = 0.2


class Example(NamedTuple):
    recording: str
    fragment: Fragment
    letters: list[int]


def train(plan: RunPlan, release: Path, folder: Path, progress: Progress) -> RunRecord:
    settings = msgspec.convert(plan.settings, Settings)
    fitting = Fitting(plan, settings, release, folder, progress)
    if not any(spoken_recordings(release, "train")):
        raise Refused(f"The release's train split has no {NEEDS}; release again, with the media.")
    progress.log(f"Loading {settings.base_model}.")
    files = model_files(settings.base_model)
    model, left_out = load_wav2vec(files), Counter[str]()
    model.network.freeze_feature_encoder()
    if settings.bfloat16 and model.network.device.type == "cpu":
        # There the gradient of PyTorch's fused attention takes a tenth of each step.
        model.network.set_attn_implementation("eager")
    usable = [
        example
        for row in spoken_recordings(release, "train")
        for example in _examples(row, model, settings, left_out)
    ]
    with TemporaryFile(dir=folder) as file:
        examples = list(_stored(sorted(fitting.reach(usable)), release, file, left_out, progress))
        reasons = ", ".join(f"{count:,} {why}" for why, count in left_out.items())
        if not examples:
            raise Refused(f"No utterance of the train split can be learned from: {reasons}.")
        if reasons:
            fitting.note(f"Utterances left out: {reasons}.")
        sound = Sound(file, examples[-1].fragment.end_ms)

        def losses(batch: list[Example]) -> dict[str, Tensor]:
            # One at a time, as in recognition: padding would change what the base model hears.
            summed = [model.loss(sound.between(*each.fragment), each.letters) for each in batch]
            return {"loss": torch.stack(summed).sum() / sum(len(each.letters) for each in batch)}

        fitting.findings |= {
            "training_utterances": len(examples),
            "minutes_of_speech": sound.duration_ms / 6e4,
        }
        fitting.fit(model.network, losses, examples, [each.fragment.length_ms for each in examples])
    return fitting.record(
        trained_on=[each.recording for each in examples], base_model=files.source, revision=files.revision
    )


def _examples(
    row: RecordingRow, model: Wav2Vec, settings: Settings, left_out: Counter[str]
) -> Iterator[Example]:
    spoken, overlapped = language(row.language), _overlapped(row.utterances)
    for utterance in row.utterances:
        fragment = Fragment(round(utterance.start * 1000), round(utterance.end * 1000))
        if not (words := spoken_words(utterance.text, spoken)):
            continue
        letters = model.letters(spoken.join(words))
        faults = {
            "in a language that the model lacks": not model.knows(row.language),
            "with estimated times": utterance.estimated,
            "with letters that the model lacks": not letters,
            "too long": fragment.length_ms > settings.longest_seconds * 1000,
            "too short for their text": fragment.length_ms < STEP_MS * (least_steps(letters) + 2),
            "spoken over by another": utterance.index in overlapped,
        }
        if fault := next((why for why, holds in faults.items() if holds), None):
            left_out[fault] += 1
        else:
            yield Example(row.id, fragment, letters)


def _overlapped(utterances: Sequence[ReleasedUtterance]) -> set[int]:
    """Their sound holds words that their text lacks."""
    shared: dict[int, float] = dict.fromkeys((each.index for each in utterances), 0.0)
    longest = None
    for each in sorted(utterances, key=lambda each: each.start):
        if longest and (seconds := min(longest.end, each.end) - each.start) > 0:
            shared[longest.index] += seconds
            shared[each.index] += seconds
        if longest is None or each.end > longest.end:
            longest = each
    return {each.index for each in utterances if shared[each.index] > MOST_OVERLAP * (each.end - each.start)}


def _stored(
    examples: list[Example], release: Path, file: IO[bytes], left_out: Counter[str], progress: Progress
) -> Iterator[Example]:
    """Copies their sound into `file`, end to end, and gives each with its place there."""
    wanted = {id: list(its) for id, its in groupby(examples, lambda each: each.recording)}
    rows, at_ms = (row for row in spoken_recordings(release, "train") if row.id in wanted), 0
    for done, row in enumerate(rows):
        progress.advance("Decoding", done, len(wanted))
        try:
            with sound_of(release, row) as sound:
                for example in wanted[row.id]:
                    samples = sound.between(*example.fragment)
                    if len(samples) < example.fragment.length_ms * PER_MS:
                        left_out["past the end of their sound"] += 1
                        continue
                    file.write(levelled(samples).astype(STORED).tobytes())
                    yield example._replace(
                        fragment=Fragment(at_ms, at_ms := at_ms + example.fragment.length_ms)
                    )
        except Unheard as fault:
            progress.log(f"{row.id}: {fault}.")
            left_out["without sound"] += len(wanted[row.id])
