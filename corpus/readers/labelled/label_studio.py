"""Label Studio's JSON export of tasks that show a transcript as paragraphs."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from urllib.parse import unquote

from msgspec import Struct, field

from corpus.readers.draft import (
    Draft,
    DraftAnnotation,
    DraftSegment,
    DraftSentence,
    DraftUtterance,
    Name,
    as_text,
)
from corpus.readers.faults import MAX_UTTERANCES, Fault, at_line, shortened
from corpus.readers.names import MEDIA_SUFFIX, id_and_media
from corpus.readers.source import Source, shaped

CHAPTER = re.compile("chapter", re.IGNORECASE)
BOUNDARY = re.compile("chapter|paragraph|boundary|(?:topic|section|segment).?(?:start|change)", re.IGNORECASE)
PICK = re.compile("summary|extract|highlight|^important|salient|pick", re.IGNORECASE)
CHITCHAT = re.compile("chit.?chat", re.IGNORECASE)
OFF_TOPIC = re.compile("off.?topic", re.IGNORECASE)
# Label Studio puts eight hexadecimal digits before the name of an upload.
MEDIA_NAME = re.compile(rf"[/=](?:[0-9a-f]{{8}}-)?([^/=?&]{{1,200}}{MEDIA_SUFFIX})(?:[?&#]|$)", re.IGNORECASE)


class Paragraph(Struct):
    text: str
    author: Name = None
    speaker: Name = None
    start: float | None = None
    end: float | None = None
    duration: float | None = None


class Details(Struct):
    title: Name = None
    description: str | None = None
    group: Name = None
    video_id: Name = None
    split: str | None = None


class Value(Struct, rename="camel"):
    start: int | float | None = None
    end: int | float | None = None
    end_offset: int | None = None
    text: str | list[str] | None = None
    paragraphlabels: list[str] = []
    choices: list[str] = []


class Result(Struct):
    type: str = ""
    id: Name = None
    value: Value = field(default_factory=Value)


class Person(Struct):
    id: Name = None
    email: str | None = None


class Work(Struct):
    result: list[Result] = []
    completed_by: int | str | Person | None = None
    was_cancelled: bool = False
    created_at: datetime | None = None
    lead_time: float | None = None


class Task(Struct):
    data: dict[str, Any]
    id: Name = None
    annotations: list[Work] = []


def recognises(source: Source) -> bool:
    return "annotation_id" in source.fields or ("data" in source.fields and "utterances" not in source.fields)


def read(source: Source) -> Iterator[tuple[int, Draft]]:
    if "annotation_id" in source.fields:
        raise Fault("this is Label Studio's JSON-MIN, which leaves out some of the work. Export it as JSON")
    tasks = source.json_list(Task)
    _check_labels(tasks)
    stem = id_and_media(source.name, source.language)[0]
    for number, ((line, _), task) in enumerate(zip(source.json, tasks, strict=True), 1):
        with at_line(line):
            draft = _recording(task)
        draft.id = f"{stem}-{number}" if task.id is None else f"task-{as_text(task.id)}"
        yield line, draft


def _check_labels(tasks: list[Task]) -> None:
    """A project's only label marks what matters, whatever it is called. Among several, none is guessed at."""
    results = (result for task in tasks for work in task.annotations for result in work.result)
    labels = {label for result in results for label in result.value.paragraphlabels}
    unknown = sorted(label for label in labels if not (BOUNDARY.search(label) or PICK.search(label)))
    if unknown and len(labels) > 1:
        raise Fault(
            f"the label “{shortened(unknown[0])}” has no meaning here."
            " Rename it to Summary, Paragraph start or Chapter start, or remove it"
        )


def _recording(task: Task) -> Draft:
    lists = (value for value in task.data.values() if isinstance(value, list) and value)
    shown = next((each for each in lists if isinstance(each[0], dict) and "text" in each[0]), None)
    if shown is None:
        raise Fault("this Label Studio task has no list of paragraphs, each with a text")
    utterances = [
        DraftUtterance(
            start=each.start,
            end=(each.start or 0) + each.duration if each.end is None and each.duration else each.end,
            speaker=each.speaker if each.author is None else each.author,
            text=each.text,
        )
        for each in shaped(shown, list[Paragraph], None)
    ]
    values = (result.value for work in task.annotations for result in work.result)
    if (
        sum(len(_marked(value, len(utterances))) for value in values if value.paragraphlabels)
        > MAX_UTTERANCES
    ):
        raise Fault(f"the task's labels mark more than the limit of {MAX_UTTERANCES:,} paragraphs")
    details = shaped(task.data, Details, None)
    addresses = (unquote(f"/{value}") for value in task.data.values() if isinstance(value, str))
    return Draft(
        title=details.title,
        description=details.description,
        group=details.video_id if details.group is None else details.group,
        split=details.split,
        media=next((found[1] for found in map(MEDIA_NAME.search, addresses) if found), None),
        utterances=utterances,
        annotations=[
            label
            for work in task.annotations
            if not work.was_cancelled
            for label in _labels(work, len(utterances))
        ],
    )


def _labels(work: Work, count: int) -> list[DraftAnnotation]:
    regions = [result for result in work.result if result.value.paragraphlabels]
    # What was typed or chosen for one region shares its id.
    notes: dict[Name, list[Value]] = {region.id: [] for region in regions if region.id is not None}
    overall: list[Value] = []
    for result in work.result:
        if result.type in ("textarea", "choices"):
            notes.get(result.id, overall).append(result.value)
    picks: set[int] = set()
    paragraphs: dict[int, DraftSegment] = {}
    chapters: dict[int, DraftSegment] = {}
    for region in regions:
        marked, label = _marked(region.value, count), " ".join(region.value.paragraphlabels)
        if not BOUNDARY.search(label):
            picks.update(marked)
            continue
        own = notes.pop(region.id, [])
        segment = DraftSegment(marked[0], _typed(own), _chose(own, OFF_TOPIC))
        (chapters if CHAPTER.search(label) else paragraphs)[segment.first] = segment
    if paragraphs:
        paragraphs = {first: DraftSegment(first) for first in chapters} | paragraphs
    labels = [
        DraftAnnotation(
            task, segments=[segment for _, segment in sorted(({0: DraftSegment(0)} | starts).items())]
        )
        for task, starts in (("paragraphs", paragraphs), ("chapters", chapters))
        if starts
    ]
    abstract = " ".join(_typed(overall))
    if picks or _chose(overall, CHITCHAT) or (abstract and not labels):
        extract = sorted(picks)
        labels.insert(
            0, DraftAnnotation("summary", extract=extract, abstract=[DraftSentence(abstract, extract)])
        )
    for each in labels:
        each.annotator, each.submitted_at, each.active_seconds = (
            _annotator(work),
            work.created_at,
            work.lead_time,
        )
    return labels


def _marked(value: Value, count: int) -> range:
    first, last = value.start, value.start if value.end is None else value.end
    if not (isinstance(first, int) and isinstance(last, int) and 0 <= first <= last < count):
        raise Fault(f"a label marks paragraphs {first} to {last}, but the task has only 0 to {count - 1}")
    # A selection dragged past a paragraph's end stops before the first letter of the next.
    return range(first, last + (value.end_offset != 0 or first == last))


def _typed(values: list[Value]) -> list[str]:
    return [text.strip() for value in values if isinstance(value.text, list) for text in value.text]


def _chose(values: list[Value], wanted: re.Pattern[str]) -> bool:
    return any(wanted.search(choice) for value in values for choice in value.choices)


def _annotator(work: Work) -> Name:
    person = work.completed_by
    if isinstance(person, Person):
        return person.email or f"user-{as_text(person.id)}"
    return f"user-{person}" if isinstance(person, int) else person
