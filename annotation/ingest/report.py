"""What became of each file."""

from msgspec import Struct

from workspace.errors import Refused
from workspace.wording import counted, listed


class Estimated(Struct):
    recording: str
    utterances: list[int]


class FileReport(Struct):
    file: str
    error: str | None = None
    skipped: bool = False
    """It was not taken, and that is no fault. The summary says why."""
    untranscribed: bool = False
    """It is media that belongs to no recording, so it could be transcribed."""
    summary: str = ""
    warning: str = ""
    added: int = 0
    replaced: int = 0
    updated: int = 0
    unchanged: int = 0
    clips: int = 0
    utterances: int = 0
    labels: int = 0
    revised_labels: int = 0
    """Those of `labels` that take the place of an earlier one by the same annotator."""
    media: int = 0
    estimated: list[Estimated] = []
    """Utterances whose times were missing or faulty, and were filled in."""

    def counts_in_words(self, to_be: str = "") -> str:
        outcomes = [
            (self.added, f"{to_be}added"),
            (self.replaced, f"{to_be}replaced"),
            (self.updated, "updated"),
            (self.unchanged, "unchanged"),
        ]
        parts = [f"{counted(n, 'recording')} {outcome}" for n, outcome in outcomes if n]
        parts += [counted(n, noun) for n, noun in [(self.clips, "clip"), (self.labels, "label")] if n]
        if self.revised_labels:
            parts.append(f"{self.revised_labels:,} of them revising what the same annotator had")
        return f"{', '.join(parts)}."

    def estimates_in_words(self) -> str:
        if not self.estimated:
            return ""
        count = counted(sum(len(each.utterances) for each in self.estimated), "utterance")
        where = listed(each.recording for each in self.estimated)
        return f" Times were missing or faulty, and are estimated, for {count} in {where}."


class IngestReport(Struct):
    """The counts are of what this run stored."""

    project: str
    recordings: int
    clips: int
    utterances: int
    labels: int
    media: int
    estimated_utterances: int
    failed: int
    skipped: int
    files: list[FileReport]
    warnings: list[str]


def skipped(name: str, why: str) -> FileReport:
    return FileReport(name, skipped=True, summary=f"{why[:1].upper()}{why[1:]}.")


def failed(name: str, refusal: Refused) -> FileReport:
    return FileReport(name, error=str(refusal))


def not_taken(name: str, why: str, *, stray: bool) -> FileReport:
    """A file that someone named is an error, where one that was only found is skipped."""
    return skipped(name, why) if stray else FileReport(name, error=f"{name}: {why}.")


def total(project: str, reports: list[FileReport], warnings: list[str]) -> IngestReport:
    return IngestReport(
        project=project,
        recordings=sum(report.added + report.replaced for report in reports),
        clips=sum(report.clips for report in reports),
        utterances=sum(report.utterances for report in reports),
        labels=sum(report.labels for report in reports),
        media=sum(report.media for report in reports),
        estimated_utterances=sum(len(each.utterances) for report in reports for each in report.estimated),
        failed=sum(report.error is not None for report in reports),
        skipped=sum(report.skipped for report in reports),
        files=reports,
        warnings=warnings,
    )
