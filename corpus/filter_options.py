"""The filters as command-line options, for every command that selects clips."""

import argparse
import re

from corpus.selection import DESCRIPTION_MEASURES, MEASURES, PLACES, RECIPES, Filters
from workspace.shapes import parse


def comma_separated(text: str) -> list[str]:
    return [item.strip() for item in re.split("[,、，\n]", text) if item.strip()]


def add_filter_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("filters")
    group.add_argument(
        "--preset", choices=RECIPES, help="the recipe of StreamHover or of the TED teaser paper"
    )
    group.add_argument(
        "--keywords", type=comma_separated, action="extend", metavar="A,B", help="any of these"
    )
    group.add_argument(
        "--keywords-in",
        type=comma_separated,
        metavar="PLACES",
        help=f"of {','.join(PLACES)} (default: title)",
    )
    for noun in MEASURES:
        group.add_argument(f"--min-{noun}s", type=int, metavar="N", help=f"least {noun}s in a clip")
        group.add_argument(f"--max-{noun}s", type=int, metavar="N", help=f"most {noun}s in a clip")
    group.add_argument("--min-clips", type=int, metavar="N", help="least valid clips in a recording")
    group = parser.add_argument_group("filters for teasers", "Shares and ratios are written as 0.5, not 50.")
    group.add_argument("--described", action="store_true", help="only recordings that have a description")
    for name, title in DESCRIPTION_MEASURES.items():
        kind, metavar = (int, "N") if name.endswith("tokens") else (float, "X")
        for end, word in (("min", "least"), ("max", "most")):
            option = f"--{end}-{name.replace('_', '-')}"
            group.add_argument(option, type=kind, metavar=metavar, help=f"{word} {title.lower()}")


def filters_from(options: argparse.Namespace) -> Filters:
    given = {name: getattr(options, name) for name in Filters.__struct_fields__}
    return parse({name: value for name, value in given.items() if value is not None}, Filters)
