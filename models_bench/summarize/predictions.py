"""The JSON lines that `predict` writes and `score` reads."""

import codecs
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from models_bench.summarize.clips import Clip
from workspace.errors import Refused

Position = Annotated[int, Meta(ge=0)]
ClipKey = tuple[str, int]


class Prediction(Struct, omit_defaults=True):
    recording: str
    clip: Position
    extract: list[Position]
    """`predict` writes these in time order."""
    ranking: list[Position] | None = None
    """The same positions, best first. Without it, `extract` is taken to be best first."""

    def __post_init__(self) -> None:
        if len(set(self.extract)) < len(self.extract):
            raise ValueError("`extract` names an utterance twice")
        if self.ranking is not None and sorted(self.ranking) != sorted(self.extract):
            raise ValueError("`ranking` must hold the same positions as `extract`")


def read_rankings(path: Path, clips: Iterable[Clip]) -> dict[ClipKey, list[int]]:
    """The picks for each of `clips` that has a row, best first. Rows for other clips are passed over."""
    positions = {(clip.recording, clip.number): {u.index for u in clip.utterances} for clip in clips}
    decoder = msgspec.json.Decoder(Prediction)
    first_lines: dict[ClipKey, int] = {}
    rankings = {}
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            if not line.strip():
                continue
            where = f"{path.name}, line {number}"
            try:
                row = decoder.decode(line.removeprefix(codecs.BOM_UTF8))
            except msgspec.ValidationError as error:
                raise Refused(f"{where}: {error}.") from None
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                raise Refused(f"{where}: expected one JSON object on each line, in UTF-8.") from None
            key = (row.recording, row.clip)
            clip_name = f"clip {row.clip} of {row.recording}"
            if first_lines.setdefault(key, number) != number:
                raise Refused(f"{where}: {clip_name} is already on line {first_lines[key]}.")
            if key not in positions:
                continue
            if outside := set(row.extract) - positions[key]:
                raise Refused(
                    f"{where}: utterance {min(outside)} is not in {clip_name}; "
                    "positions count from 0 at the start of the recording."
                )
            rankings[key] = row.ranking or row.extract
    return rankings
