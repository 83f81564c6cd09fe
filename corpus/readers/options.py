"""What a person can say about how to read a file, and what they are shown to decide it."""

from typing import Literal, get_args

from msgspec import Struct

Role = Literal["start", "end", "duration", "speaker", "text", "recording"]
ROLES: tuple[Role, ...] = get_args(Role)
TimeUnit = Literal["seconds", "milliseconds"]
TIME_UNITS: tuple[TimeUnit, ...] = get_args(TimeUnit)


class ReadOptions(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Each is ignored by the formats that it does not apply to, so one set serves a whole folder."""

    format: str | None = None
    """A name in `FORMATS`, in place of the one that the content suggests."""
    keep_cuts: bool = False
    columns: dict[Role, str] = {}
    """A table's header for each role. Other roles are found by their usual names; "" turns one off."""
    time_unit: TimeUnit | None = None
    tiers: tuple[str, ...] = ()
    """The ELAN or TextGrid tiers that hold speech."""


class Inspection(Struct, kw_only=True):
    format: str
    recut: bool
    """Whether the format is cut into sentences unless `keep_cuts` is set."""
    columns: tuple[str, ...] = ()
    mapping: dict[Role, str] = {}
    sample_rows: tuple[tuple[str, ...], ...] = ()
    tiers: tuple[str, ...] = ()
    tiers_in_use: tuple[str, ...] = ()


DEFAULTS = ReadOptions()
