"""The reading options of the `convert` and `ingest` commands."""

import argparse

from corpus.readers.formats import FORMATS
from corpus.readers.options import ROLES, TIME_UNITS, ReadOptions, Role
from workspace.errors import Refused


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        choices=FORMATS,
        metavar="NAME",
        help=f"the format, where the content misleads: {', '.join(FORMATS)}",
    )
    parser.add_argument(
        "--keep-cuts", action="store_true", help="keep the source's cuts, rather than cutting into sentences"
    )
    parser.add_argument(
        "--columns",
        default="",
        metavar="ROLE=HEADER,…",
        help=f"a table's columns, as in text=Said,start=From. The roles are {', '.join(ROLES)}",
    )
    parser.add_argument("--time-unit", choices=TIME_UNITS, help="what a table's plain numbers count")
    parser.add_argument(
        "--tiers", default="", metavar="NAME,…", help="the ELAN or TextGrid tiers that hold speech"
    )


def reading_options(arguments: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        format=arguments.format,
        keep_cuts=arguments.keep_cuts,
        columns=dict(map(_column, _listed(arguments.columns))),
        time_unit=arguments.time_unit,
        tiers=_listed(arguments.tiers),
    )


def _listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


def _column(pair: str) -> tuple[Role, str]:
    name, equals, header = pair.partition("=")
    for role in ROLES:
        if equals and role == name.strip().lower():
            return role, header.strip()
    raise Refused(f"--columns takes ROLE=HEADER with a role of {', '.join(ROLES)}, not “{pair}”.")
