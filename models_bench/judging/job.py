"""Draws a study's clips from its release, and has each system summarize them."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from annotation.judging.studies import line_up
from annotation.models import Study
from annotation.releases.stored import require_ready
from corpus import models as stored
from corpus.recordings import decode_utterances
from corpus.seeded import shuffled
from corpus.text.language import language
from corpus.transcript import Split
from models_bench.judging.start import Writing, chosen_systems
from models_bench.run_folder import read_run
from models_bench.score import seen_among
from models_bench.summarize.clips import EXTRACT_LENGTH, Clip, labelled_clips, selected_clips
from models_bench.summarize.systems import summarize
from workspace.errors import Conflict, Refused
from workspace.models import Job, Project
from workspace.progress import Progress
from workspace.wording import counted

ORACLE = "oracle"


def study_job(job: Job, progress: Progress) -> dict[str, int]:
    study = Study.objects.filter(job=job).first()
    if study is None or study.release is None:
        raise Conflict("The queue or its release has been deleted.")
    require_ready(study.release)
    asked, folder = msgspec.convert(job.arguments, Writing), study.release.folder
    systems = chosen_systems(job.project, asked.systems)
    clips = _draw(job.project, _candidates(folder, asked.split, ORACLE in asked.systems), asked, progress)
    recordings = {clip.recording for clip in clips.values()}
    for each in systems:
        if each.run and (seen := seen_among(read_run(each.run.folder), folder, asked.split, recordings)):
            raise Refused(
                f"{each.name} was {seen[0]} on {seen[1]}, so it cannot be judged on that recording."
            )
    summaries = write_summaries(
        [str(each.run.folder) if each.run else each.name for each in systems], clips, progress
    )
    if not summaries:
        raise Refused(f"The {asked.split} split has no clip that all four systems can summarize.")
    return {"clips": line_up(study, summaries)}


def write_summaries(
    systems: Sequence[str], clips: dict[int, Clip], progress: Progress
) -> dict[int, list[str]]:
    """Picks are joined into a paragraph, so that their layout does not tell them from an abstract."""
    texts: dict[int, list[str]] = {pk: [] for pk in clips}
    unlabelled = [msgspec.structs.replace(clip, extract=[], abstract="") for clip in clips.values()]
    for system in systems if clips else ():
        written = summarize(system, list(clips.values()) if system == ORACLE else unlabelled, progress)
        for (pk, clip), summary in zip(clips.items(), written, strict=True):
            if not isinstance(summary, str):
                picked = clip.picked(summary if system == ORACLE else summary[:EXTRACT_LENGTH])
                summary = language(clip.language).join([utterance.text for utterance in picked])
            texts[pk].append(" ".join(summary.split()))
    whole = {pk: four for pk, four in texts.items() if all(four)}
    if lacking := len(texts) - len(whole):
        progress.log(f"Left out {counted(lacking, 'clip')} for which a system gave nothing.")
    return whole


def _candidates(release: Path, split: Split, needs_labels: bool) -> list[Clip]:
    if needs_labels:
        return list(labelled_clips(release, split))
    chitchat = {(clip.recording, clip.number) for clip in selected_clips(release, split, only_chitchat=True)}
    return [clip for clip in selected_clips(release, split) if (clip.recording, clip.number) not in chitchat]


def _draw(project: Project, candidates: list[Clip], asked: Writing, progress: Progress) -> dict[int, Clip]:
    """By the id of the project's own clip, which judges hear and read, and so must have the same words."""
    drawn: dict[int, Clip] = {}
    changed = 0
    for clip in sorted(candidates, key=lambda clip: shuffled(f"{clip.recording}:{clip.number}", asked.seed)):
        if len(drawn) == asked.clips:
            break
        ours = stored.Clip.objects.filter(
            recording__project=project, recording__key=clip.recording, number=clip.number
        ).first()
        if ours and [each.text for each in decode_utterances(ours.utterances)] == [
            each.text for each in clip.utterances
        ]:
            drawn[ours.pk] = clip
        else:
            changed += 1
    if changed:
        progress.log(
            f"Passed over {counted(changed, 'clip')} whose transcript has changed since the release."
        )
    return drawn
