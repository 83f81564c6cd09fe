"""A release's dataset card: a README.md that people read, and whose header `datasets` loads it by."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec
import yaml

from annotation.kinds.kind import Accepted, DatasetKind
from annotation.releases.format import Manifest, filled_splits, parquet_file, row_counts
from annotation.releases.left_out import left_out_in_words
from corpus.splitting import SplitRule
from corpus.transcript import SPLITS, Split
from workspace.wording import counted, listed

MOST_SOURCES_LISTED = 500
MARKUP = re.compile(r"[\\`*_\[\]<>|&~#!$@]|(?<=\w):(?=//)|(?<=www)\.", re.IGNORECASE)


class Source(NamedTuple):
    """A released recording."""

    id: str
    title: str
    url: str
    licence: str
    language: str
    duration_ms: int
    estimated_utterances: int
    split: Split
    transcribed_by: str = ""
    recognised_by: str = ""


class Work(NamedTuple):
    """The released labels of one kind."""

    kind: DatasetKind[Any, Any]
    labels: list[Accepted[Any]]
    report: Any
    guidelines: list[str]


def description_of(sources: Sequence[Source], works: Sequence[Work]) -> str:
    hours = sum(source.duration_ms for source in sources) / 3_600_000
    labels = listed(counted(len(work.labels), f"{work.kind.name.removesuffix('s')} label") for work in works)
    return (
        f"Transcripts of {counted(len(sources), 'recording')} ({hours:,.1f} hours of speech), "
        f"with {labels or 'no labels'}. Made with Earmark."
    )


def card(
    manifest: Manifest, sources: Sequence[Source], works: Sequence[Work], replaced_speakers: bool
) -> bytes:
    blocks = [
        _header(manifest, sources),
        f"# {as_text(manifest.project)}",
        description_of(sources, works),
        *_tables(manifest, works),
        *_splits(manifest, sources),
        *_left_out(manifest),
        *(block for work in works for block in _work(work)),
        *_people(replaced_speakers),
        *_sources(sources),
    ]
    return "\n\n".join(blocks).encode() + b"\n"


def as_text(text: str) -> str:
    """On one line, with nothing in it that Markdown would act on."""
    return MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def _header(manifest: Manifest, sources: Sequence[Source]) -> str:
    # `datasets` refuses a split that has no rows, so only the others are named. A table that has none at
    # all still needs its files, and can be streamed.
    configs = [
        {
            "config_name": table,
            "data_files": [
                {"split": split, "path": parquet_file(table, split)} for split in splits or SPLITS
            ],
        }
        for table, splits in filled_splits(manifest).items()
    ]
    fields = {
        "pretty_name": manifest.project,
        "language": sorted({source.language.partition("-")[0] for source in sources}),
        "tags": ["speech", "transcripts", "earmark"],
        "configs": configs,
    }
    return f"---\n{yaml.safe_dump(fields, allow_unicode=True, sort_keys=False)}---"


def _tables(manifest: Manifest, works: Sequence[Work]) -> Iterator[str]:
    example = works[0].kind.table if works else "recordings"
    rows = [[f"`{table}`", *map(_cell, counts.values())] for table, counts in row_counts(manifest).items()]
    yield "## Tables"
    yield _table(["Rows", *map(str.capitalize, SPLITS)], rows)
    yield (
        "Each table is there twice, as `TABLE/SPLIT.jsonl` and as `parquet/TABLE-SPLIT.parquet`. "
        f"`recordings` has whole transcripts, `summaries` has clips of {manifest.clip_seconds} seconds, and "
        "the others have segments. Times are seconds. Labels point at utterances by their position, from 0."
    )
    yield (
        "```python\n"
        f'datasets.load_dataset("THIS_FOLDER", "{example}")\n'
        f'pandas.read_parquet("THIS_FOLDER/{parquet_file(example, filled_splits(manifest)[example][0])}")\n'
        "```"
    )
    yield "`manifest.json` has the SHA-256 of every other file, and `earmark verify THIS_FOLDER` checks them."


def _splits(manifest: Manifest, sources: Sequence[Source]) -> Iterator[str]:
    rule = msgspec.convert(manifest.split_plan, SplitRule)
    together = (
        "Recordings of one group, and identical transcripts,"
        if rule.group_by == "group"
        else ("Identical transcripts, but not the recordings of one group,")
    )
    yield "## Splits"
    yield (
        f"The plan is {rule.train:g} / {rule.validation:g} / {rule.test:g} by {rule.unit}, with seed "
        f"{rule.seed}. {together} always share a split."
        + " A split that a source declares is kept."
        * rule.use_declared
    )
    lengths = {split: [each.duration_ms for each in sources if each.split == split] for split in SPLITS}
    rows = [(split.capitalize(), len(some), sum(some) / 3_600_000) for split, some in lengths.items()]
    yield _table(["Split", "Recordings", "Hours"], rows)


def _left_out(manifest: Manifest) -> Iterator[str]:
    rows = [(as_text(why), amount) for why, amount in left_out_in_words(manifest).items()]
    yield "## What was left out"
    yield _table(["Reason", "Left out"], rows) if rows else "Nothing."


def _work(work: Work) -> Iterator[str]:
    by_model = Counter(label.pseudonym for label in work.labels if label.model_made)
    imported = sum(label.guidelines is None and not label.adjudicated for label in work.labels)
    statistics = msgspec.structs.asdict(work.report.statistics)
    yield f"## {work.kind.title}"
    yield "These figures are of the labels in this release. What was left out does not count."
    yield _table(
        ["Statistic", "Value"],
        [(name.replace("_", " ").capitalize(), value) for name, value in statistics.items()],
    )
    yield "### Agreement"
    yield "\n".join(f"- {line}" for line in work.kind.describe_agreement(work.report).splitlines())
    yield "### Labels that a model made"
    if by_model:
        yield (
            f"A model made {by_model.total():,} of {counted(len(work.labels), 'label')}. Each has "
            "`model_made` set, and counts in the figures above."
        )
        yield _table(["Annotator", "Labels made by a model"], by_model.items())
    else:
        yield "No label is marked as made by a model."
    if suggested := sum(label.suggestion_shown for label in work.labels):
        yield "### Suggestions"
        yield (
            f"A model's suggestion was shown for {suggested:,} of {counted(len(work.labels), 'label')}. Each "
            "has `suggestion_shown` set, is in the train split, and is left out of agreement."
        )
    yield "### Guidelines"
    if imported:
        yield f"The guidelines are not known for {counted(imported, 'imported label')}."
    for text in work.guidelines:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        yield f"{fence}text\n{text.strip()}\n{fence}"


def _people(replaced_speakers: bool) -> Iterator[str]:
    speakers = (
        "Speakers are numbered afresh in each recording, in place of their names."
        if replaced_speakers
        else "Speakers are named as in the sources."
    )
    yield "## People"
    yield (
        f"Annotators have pseudonyms, which hold within this release only. {speakers} Names that are spoken, "
        "or written in ids, titles, descriptions and labels, are unchanged."
    )


def _sources(sources: Sequence[Source]) -> Iterator[str]:
    licences = Counter(as_text(source.licence) or "Not stated" for source in sources)
    yield "## Sources and licences"
    yield _table(["Licence", "Recordings"], licences.most_common())
    if estimated := sum(source.estimated_utterances for source in sources):
        yield f"The sources gave no usable times for {counted(estimated, 'utterance')}, marked `estimated`."
    for model, count in sorted(
        Counter(each.transcribed_by for each in sources if each.transcribed_by).items()
    ):
        yield f"The model {as_text(model)} transcribed {counted(count, 'recording')}; see `transcribed_by`."
    for model, count in sorted(Counter(each.recognised_by for each in sources if each.recognised_by).items()):
        yield f"What {as_text(model)} heard in {counted(count, 'recording')} is in `recognised`."
    yield _table(
        ["Recording", "Title", "Source", "Licence"],
        [
            map(as_text, (each.id, each.title, each.url, each.licence))
            for each in sources[:MOST_SOURCES_LISTED]
        ],
    )
    if len(sources) > MOST_SOURCES_LISTED:
        yield f"The table `recordings` has these and the other {len(sources) - MOST_SOURCES_LISTED:,}."


def _table(header: Sequence[str], rows: Iterable[Iterable[str | float | None]]) -> str:
    lines = [header, ["---"] * len(header), *(map(_cell, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _cell(value: str | float | None) -> str:
    if value is None:
        return "–"
    return value if isinstance(value, str) else f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
