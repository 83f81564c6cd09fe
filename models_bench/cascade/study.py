"""Trains both halves of the cascade and tries every pairing. Run again, it repeats no finished step."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from annotation.releases import format as released
from annotation.releases.format import RecordingRow
from corpus.recognition import Cutting, RecogniserName, Silence
from corpus.transcript import SPLITS, Utterance
from models_bench.cascade.results import (
    CUTTINGS,
    PRETRAINED,
    TRAININGS,
    TUNED,
    Cascade,
    Hearing,
    HearingScores,
    Training,
    WritingScores,
)
from models_bench.registry import require_installed, resolve_settings
from models_bench.run_folder import RECORD
from models_bench.speech.released import NEEDS, recognise, spoken_recordings
from models_bench.speech.scoring import TranscriptScorer
from models_bench.teaser.scoring import TeaserScorer, load_writer
from models_bench.teaser.talks import Talk, described_talks
from models_bench.train import train
from workspace.errors import Refused
from workspace.progress import Part, Progress
from workspace.shapes import Count

if TYPE_CHECKING:
    from models_bench.speech.recogniser import Recogniser
    from models_bench.speech.transcription import Checkpoints

# As in the paper. A title would also hide what the recogniser's errors cost.
TRANSCRIPT_ALONE = {"title_and_group": False}
UNTUNED = {"steps": 0, "reads": "opening", "drafts": 1}


class Study(Struct, forbid_unknown_fields=True):
    preset: Literal["default", "paper"] = "default"
    seed: Count = 0
    recognisers: Annotated[list[RecogniserName], Meta(max_length=5)] = []
    """Tried beside wav2vec 2.0, which is always tried as it comes and fine-tuned."""
    silence: Silence = Silence()
    wav2vec2: dict[str, Any] = {}
    """Settings laid over its preset."""
    teaser: dict[str, Any] = {}
    """Settings laid over its preset."""

    def check(self) -> None:
        for model, settings in (("wav2vec2", self.wav2vec2), ("teaser", self.teaser)):
            resolve_settings(model, self.preset, settings)
            require_installed(model)
        if "form" in self.teaser:
            raise Refused("The study tries every form, so leave that setting out.", field="teaser")


def run_study(study: Study, release: Path, out: Path, kept: "Checkpoints", progress: Progress) -> Cascade:
    """The runs go into `out`, and what was heard and written into `kept`."""
    study.check()
    described = {}
    for split in SPLITS[::2]:
        spoken = {row.id for row in spoken_recordings(release, split)}
        described[split] = [each for each in described_talks(release, split) if each.talk.id in spoken]
        if not described[split]:
            raise Refused(f"The release's {split} split has no described {NEEDS}.")
    words, teasers = TranscriptScorer(release, None, "test"), TeaserScorer(release, None, "test")
    tested = {each.talk.id for each in described["test"]} & set(words.recordings)
    if not tested:
        raise Refused("No described recording of the release's test split has words in its transcript.")
    words.scored = [row for row in words.scored if row.id in tested]
    teasers.scored = [each for each in teasers.scored if each.talk.id in tested]

    steps = _Steps(study, release, out, kept, progress)
    transcripts = dict(steps.hear_all(words.scored))
    inputs: dict[Hearing | None, list[Talk]] = {None: [talk for talk, _ in teasers.scored]}
    for hearing, heard in transcripts.items():
        inputs[hearing] = [replace(t, utterances=its) for t, its in zip(inputs[None], heard, strict=True)]
    writings = []
    for training in TRAININGS:
        for source, written in steps.write_all(training, inputs):
            figures = teasers.measure("", written).figures
            writings.append(WritingScores(training, source, *(figures[f"ROUGE-{n}"].estimate for n in "12L")))
    errors = {hearing: words.measure("", heard).figures for hearing, heard in transcripts.items()}
    before, after = (errors[Hearing(name, "reference")]["WER"] for name in (PRETRAINED, TUNED))
    hearings = [HearingScores(how, its["WER"].estimate, its["CER"].estimate) for how, its in errors.items()]
    return Cascade(len(tested), hearings, writings, (after - before).estimate)


@dataclass
class _Steps:
    study: Study
    release: Path
    out: Path
    kept: "Checkpoints"
    progress: Progress

    def hear_all(self, rows: list[RecordingRow]) -> Iterator[tuple[Hearing, list[list[str]]]]:
        from models_bench.speech.recogniser import load_recogniser

        tuned = self._train("wav2vec2", "wav2vec2", self.release, self.study.wav2vec2)
        base = resolve_settings("wav2vec2", self.study.preset, self.study.wav2vec2)
        systems = {PRETRAINED: msgspec.to_builtins(base)["base_model"], TUNED: str(tuned)}
        systems |= {name: name for name in self.study.recognisers if name not in systems}
        for name, system in systems.items():
            recogniser = load_recogniser(system)
            for cutting in CUTTINGS:
                heard = self._hear(recogniser, rows, cutting, f"{name}, by {cutting}")
                yield Hearing(name, cutting), [[u.text for u in its if u.text] for its in heard]
            if name == TUNED:
                self._write_recognised_release(recogniser)

    def write_all(
        self, training: Training, inputs: dict[Hearing | None, list[Talk]]
    ) -> Iterator[tuple[Hearing | None, list[str]]]:
        name, own = f"teaser-{training}", UNTUNED if training == "untuned" else {"form": training}
        release = self.out / "recognised-release" if training == "recognised" else self.release
        folder = self._train("teaser", name, release, TRANSCRIPT_ALONE | self.study.teaser | own)
        writer = cache(lambda: load_writer(str(folder)))
        for number, (source, talks) in enumerate(inputs.items()):
            # A writer would prefer a recognised transcript that the release came with.
            talks = [replace(talk, recognised=[]) for talk in talks]
            digest = hashlib.sha256((folder / RECORD).read_bytes() + msgspec.json.encode(talks))
            if not self.kept.has(file := f"written/{digest.hexdigest()}.json"):
                written = writer()(talks, Part(self.progress, name, number, len(inputs)))
                self.kept.write(file, msgspec.json.encode(written))
            yield source, msgspec.json.decode(self.kept.read(file), type=list[str])

    def _train(self, model: str, name: str, release: Path, settings: dict[str, Any]) -> Path:
        folder, part = self.out / name, Part(self.progress, name, 0, 1)
        preset, seed = self.study.preset, self.study.seed
        train(model, release, folder, preset=preset, seed=seed, settings=settings, progress=part)
        return folder

    def _hear(
        self, recogniser: "Recogniser", rows: list[RecordingRow], cutting: Cutting, name: str
    ) -> Iterator[list[Utterance]]:
        from models_bench.speech.transcription import Transcriber

        for number, row in enumerate(rows):
            transcriber = Transcriber(recogniser, Part(self.progress, name, number, len(rows)), self.kept)
            yield recognise(transcriber, self.release, row, cutting, self.study.silence)

    def _write_recognised_release(self, recogniser: "Recogniser") -> None:
        """The release's recordings again, with what was heard in the training talks beside each."""
        folder, files = self.out / "recognised-release", {}
        (folder / "recordings").mkdir(parents=True, exist_ok=True)
        rows = [row for row in spoken_recordings(self.release, "train") if row.description]
        heard = self._hear(recogniser, rows, "reference", "Training talks")
        train_rows = (
            replace(
                row,
                recognised_by=recogniser.name,
                recognised=released.released_utterances(each for each in its if each.text),
            )
            for row, its in zip(rows, heard, strict=True)
        )
        for split in SPLITS:
            name = released.table_file("recordings", split)
            its = (
                train_rows
                if split == "train"
                else released.read_table(self.release, "recordings", split, RecordingRow)
            )
            lines = msgspec.json.Encoder().encode_lines(its)
            (folder / name).write_bytes(lines)
            files[name] = replace(released.listing_of(folder / name), rows=lines.count(b"\n"))
        released.write_manifest(folder, replace(released.read_manifest(self.release), files=files))
