"""A project's labels as a release holds them: earliest first, and under pseudonyms."""

from collections import defaultdict
from typing import Any

import msgspec

from annotation.kinds.kind import Accepted
from annotation.kinds.registry import KINDS
from annotation.labels import ranked_labels
from annotation.models import Label, RecordingAbstract, Task
from annotation.releases.format import RecordingAbstractRow
from corpus.text.language import language
from workspace.models import Project

Labels = dict[tuple[int, str], list[Accepted[Any]]]
Abstracts = dict[int, list[RecordingAbstractRow]]


def accepted_work(project: Project) -> tuple[Labels, Abstracts]:
    """Labels by recording and kind, and whole abstracts by recording."""
    pseudonyms: defaultdict[str, str] = defaultdict(lambda: f"annotator-{len(pseudonyms) + 1}")
    bases = Label.objects.filter(pk__in=Task.objects.filter(queue__project=project).values("basis"))
    fixed = {pk: _shaped(kind, content) for pk, kind, content in bases.values_list("id", "kind", "content")}
    rows = ranked_labels(project).values_list(
        *("recording__key", "kind", "recording_id", "clip__number"),
        *("annotator", "model_made", "content", "assignment__task__basis"),
    )
    labels: Labels = defaultdict(list)
    # People are numbered in an order that does not depend on when each recording arrived.
    in_order = sorted(rows, key=lambda row: (row[0], row[1], row[3] or 0))
    for _, kind, recording, clip, annotator, model_made, content, basis in in_order:
        label = Accepted(clip, pseudonyms[annotator], model_made, _shaped(kind, content), fixed.get(basis))
        labels[recording, kind].append(label)
    for (recording, kind), some in labels.items():
        # An imported label was fixed on no basis, so it is set beside the reference.
        if followed := labels.get((recording, KINDS[kind].follows or "")):
            some[:] = [each._replace(basis=each.basis or followed[0].label) for each in some]

    abstracts: Abstracts = defaultdict(list)
    whole = RecordingAbstract.objects.filter(recording__project=project).order_by("id")
    for recording, code, annotator, sentences in whole.values_list(
        "recording_id", "recording__language", "annotator", "sentences"
    ):
        text = language(code).join([sentence["text"] for sentence in sentences])
        abstracts[recording].append(RecordingAbstractRow(pseudonyms[annotator], text))
    return labels, abstracts


def _shaped(kind: str, content: object) -> Any:
    return msgspec.convert(content, KINDS[kind].label_shape)
