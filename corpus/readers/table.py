"""A table with a row for each utterance, such as Whisper's TSV or a spreadsheet that someone typed."""

import re
from collections import defaultdict
from collections.abc import Iterator

from corpus.readers.draft import Draft, DraftUtterance
from corpus.readers.faults import Fault, at_line, shortened
from corpus.readers.grid import Grid, check_width, headed_grids, key, named_columns, shaped_grid
from corpus.readers.options import Inspection, Role
from corpus.readers.source import Source
from corpus.readers.speakers import unify_spellings
from corpus.readers.table_times import table_seconds
from corpus.readers.times import end_at_next_start, milliseconds


def _with_units(names: str) -> list[str]:
    units = ("", "s", "sec", "secs", "seconds", "ms", "msec", "milliseconds")
    return [name + time + unit for name in names.split() for time in ("", "time") for unit in units]


NAMES: dict[Role, list[str]] = {
    "start": _with_units("start begin from in onset tmin timestamp timecode time offset inicio début beginn"),
    "end": _with_units("end stop to out finish tmax fin ende"),
    "duration": _with_units("duration dur duración durée dauer"),
    "speaker": [
        *("speaker", "speakername", "speakerlabel", "speakerid", "participant", "who", "person", "name"),
        *("author", "role", "spk", "hablante", "locuteur", "sprecher", "話者"),
    ],
    "text": [
        *("text", "transcript", "transcription", "utterance", "sentence", "content", "speech", "dialogue"),
        *("caption", "subtitle", "said", "words", "word", "message", "texto", "texte", "発言", "テキスト"),
    ],
    "recording": [
        name + suffix
        for name in ("recording", "meeting", "conversation", "interview", "episode", "video", "file")
        for suffix in ("id", "", "name")
    ],
}
TIME_ROLES: tuple[Role, ...] = ("start", "end", "duration")
SAMPLE_ROWS = 5
NAMES_A_FILE = re.compile(
    r"\w\.(?:vtt|srt|jsonl?|json3|txt|docx|[ct]sv|xlsx|eaf|textgrid|ttml)$", re.IGNORECASE
)
TOTAL = re.compile("Total:?|TOTAL:?")


def recognises(source: Source) -> bool:
    return any(_holds_speech(grid, _mapping(grid, source)) for grid in _headed(source))


def could_be(source: Source) -> bool:
    return bool(_headed(source) or shaped_grid(source))


def describe(source: Source, inspection: Inspection) -> None:
    grid = _grids(source)[0]
    width = len(grid.header)
    inspection.columns = tuple(grid.header)
    inspection.mapping = {role: grid.header[at] for role, at in _mapping(grid, source).items()}
    inspection.sample_rows = tuple(
        tuple((cells + [""] * width)[:width]) for _, cells in grid.rows[:SAMPLE_ROWS]
    )


def read(source: Source) -> Iterator[tuple[int | None, Draft]]:
    grid, *others = _grids(source)
    if others:
        raise Fault(f"{len(others) + 1} sheets hold a transcript. Save each in a file of its own")
    mapping = _checked_mapping(grid, source)
    rows = [
        (row[0], {role: cells[at] for role, at in mapping.items()})
        for row in grid.rows
        for cells in [check_width(grid, row)]
    ]
    spoken = [(line, row) for line, row in rows if row["text"]]
    # A spreadsheet's last row may add up the times.
    if len(spoken) > 1 and TOTAL.fullmatch(spoken[-1][1]["text"]) and not spoken[-1][1].get("speaker"):
        spoken.pop()
    times = table_seconds(
        [(line, [row.get(role, "") for role in TIME_ROLES]) for line, row in spoken],
        [source.language.count_words(row["text"]) for _, row in spoken],
        [grid.header[mapping[role]] if role in mapping else "" for role in TIME_ROLES],
        source.options.time_unit,
    )
    recordings: defaultdict[str, list[DraftUtterance]] = defaultdict(list)
    first_lines: dict[str, int] = {}
    recording = ""
    for (line, row), (start, end, duration) in zip(spoken, times, strict=True):
        if end is None and start is not None and duration is not None:
            end = start + duration
        with at_line(line):
            milliseconds(max(start or 0, end or 0))
        # Merged cells give a recording's name on its first row only.
        recording = row.get("recording") or recording
        first_lines.setdefault(recording, line)
        text = " ".join(row["text"].split())
        recordings[recording].append(
            DraftUtterance(start=start, end=end, speaker=row.get("speaker"), text=text)
        )
    if not recordings:
        raise Fault("the table has no row with text")
    for recording, utterances in recordings.items():
        unify_spellings(utterances)
        if mapping.keys().isdisjoint({"end", "duration"}):
            end_at_next_start(utterances)
        yield (
            first_lines[recording] if recording else None,
            Draft(id=recording or None, utterances=utterances),
        )


def _holds_speech(grid: Grid, mapping: dict[Role, int]) -> bool:
    if "text" not in mapping:
        return len(mapping) > 2 and "start" in mapping
    # In a list of recordings, the column "transcript" names their files.
    texts = ["".join(cells[mapping["text"] :][:1]) for _, cells in grid.rows[:SAMPLE_ROWS]]
    return not (texts and all(map(NAMES_A_FILE.search, texts)))


def _headed(source: Source) -> list[Grid]:
    chosen = filter(None, map(key, source.options.columns.values()))
    return headed_grids(source, {name for names in NAMES.values() for name in names}.union(chosen))


def _grids(source: Source) -> list[Grid]:
    headed = _headed(source)
    if grids := [grid for grid in headed if "text" in _mapping(grid, source)] or headed[:1]:
        return grids
    if grid := shaped_grid(source):
        return [grid]
    if grids := headed_grids(source, NAMES["text"], fewest=1):
        return grids
    raise Fault("there is no table in it")


def _mapping(grid: Grid, source: Source) -> dict[Role, int]:
    options = source.options.columns
    chosen = named_columns(grid.header, {role: [key(name)] for role, name in options.items() if name})
    chosen |= {role: grid.header.index(name) for role, name in options.items() if name in grid.header}
    free = ["" if at in chosen.values() else name for at, name in enumerate(grid.header)]
    return named_columns(free, {role: names for role, names in NAMES.items() if role not in options}) | chosen


def _checked_mapping(grid: Grid, source: Source) -> dict[Role, int]:
    mapping = _mapping(grid, source)
    listed = ", ".join(map(shortened, grid.header[:20]))
    for role, name in source.options.columns.items():
        if name and role not in mapping:
            raise Fault(f"there is no column “{shortened(name)}”. The columns are {listed}")
    if "text" not in mapping:
        raise Fault(f"no column is known to hold the text. Choose one of {listed} with --columns text=NAME")
    return mapping
