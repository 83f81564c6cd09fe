"""One kind's accepted labels as CSV, for reading in a spreadsheet."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct, structs

from annotation.exports.contents import contents
from annotation.kinds.registry import dataset_kind_named
from annotation.labels import ranked_labels
from annotation.releases.accepted import NAMING, pseudonyms_for
from workspace.models import Project
from workspace.progress import QUIET, Progress
from workspace.spreadsheet import csv_file, csv_lines


class CsvOptions(Struct, forbid_unknown_fields=True):
    kind: str = "summary"
    real_names: bool = False
    """Annotators' names, in place of the pseudonyms that a release made now would give them."""
    replace_speakers: bool = False
    """Number each recording's speakers. Names that are spoken in the text stay."""


def export_csv(project: Project, options: CsvOptions, progress: Progress = QUIET) -> Iterator[bytes]:
    kind = dataset_kind_named(options.kind)
    accepted = ranked_labels(project)
    pseudonyms = pseudonyms_for(accepted.values_list(*NAMING))
    own_columns = kind.csv_shape.__struct_fields__
    header = [
        "recording",
        "title",
        "split",
        "annotator",
        *own_columns,
        "model_made",
        "submitted_at",
        "active_seconds",
        "suggestion_shown",
    ]
    yield from csv_file(header)
    for _, transcript, labels in contents(project, accepted, [kind.name], options.replace_speakers, progress):
        yield csv_lines(
            [
                *(transcript.id, transcript.title, transcript.split),
                label.annotator if options.real_names else pseudonyms[label.annotator],
                *structs.astuple(row),
                *(label.model_made, label.submitted_at.isoformat(timespec="seconds"), label.active_ms / 1000),
                label.suggestion_shown,
            ]
            for label in sorted(labels, key=lambda label: vars(label)["clip_number"] or 0)
            for row in kind.csv_rows(
                msgspec.convert(label.content, kind.label_shape),
                vars(label)["clip_number"],
                transcript.utterances,
            )
        )
