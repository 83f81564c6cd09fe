"""`make bench`: Earmark beside its peer or, with `--scale`, all of Earmark at several sizes."""

import argparse
import os
import re
import shutil
import tempfile
from pathlib import Path

from benchmarks import scale
from benchmarks.installation import compile_source
from benchmarks.measures import POSTGRES, SQLITE, Figures, Round, conditions, table
from benchmarks.peer import measure_peer
from benchmarks.steps import STEPS, announce, measure_earmark


def options_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="make bench",
        description="Time Earmark beside Label Studio, or every route and command at several sizes.",
        epilog='example: make bench ARGS="--no-peer --steps load"',
    )
    parser.add_argument("--seed", type=int, default=0, help="of Earmark's corpus (default: %(default)s)")

    add = parser.add_argument_group("beside Label Studio").add_argument
    add(
        "--peer-folder",
        type=Path,
        default=Path(tempfile.gettempdir(), "earmark-peer"),
        metavar="DIR",
        help="where Label Studio is installed, or will be (default: %(default)s)",
    )
    add(
        "--rounds", type=int, default=1, help="measure both by turns, and give medians (default: %(default)s)"
    )
    add("--no-peer", action="store_true", help="measure Earmark alone")
    add("--browser", action="store_true", help="time the workbench too, in Chromium")
    add("--steps", nargs="*", choices=STEPS, default=STEPS, help="Earmark's (default: all)")
    add("--seconds", type=float, default=10, help="of each of Earmark's loads (default: %(default)s)")

    add = parser.add_argument_group("at several sizes").add_argument
    add("--scale", nargs="*", type=int, metavar="CLIPS", help=f"the sizes (default: {scale.SIZES})")
    add("--postgres", action="store_true", help="use PostgreSQL, not SQLite")
    add("--only", type=re.compile, default="", metavar="PATTERN", help="the routes and commands that match")
    add("--cpu", action="store_true", help="count Earmark's CPU time, for a machine that has other work")
    return parser


def main() -> None:
    parser = options_parser()
    options = parser.parse_args()
    compile_source()
    loads = [("at the start", os.getloadavg()[0])]
    if options.scale is not None:
        sizes = sorted(set(options.scale or scale.SIZES))
        if sizes[0] < scale.SIZES[0]:
            parser.error(f"--scale needs at least {scale.SIZES[0]} clips.")
        plan = scale.Plan(POSTGRES if options.postgres else SQLITE, options.seed, options.only, options.cpu)
        report = scale.report({clips: scale.measure(plan, clips) for clips in sizes}, plan)
    else:
        if options.browser and not (shutil.which("chromium") and shutil.which("ffmpeg")):
            parser.error("--browser needs chromium and ffmpeg on PATH.")
        script = Path(os.environ.get("EARMARK_SAMPLES", ""), "peer", "run")
        if not (options.no_peer or script.is_file()):
            parser.error("set EARMARK_SAMPLES to the folder that holds peer/run, or pass --no-peer.")
        if options.rounds < 1:
            parser.error("--rounds needs at least 1.")
        report = table([_round(options, script, options.seed + number) for number in range(options.rounds)])
    loads.append(("at the end", os.getloadavg()[0]))
    print(f"{report}\n\n{conditions(options.seed, loads)}")


def _round(options: argparse.Namespace, script: Path, seed: int) -> Round:
    peer: Figures = {}
    if not options.no_peer:
        announce("Label Studio")
        peer = measure_peer(script, options.peer_folder, browser=options.browser)
    return Round(peer, measure_earmark(options.steps, seed, options.seconds, browser=options.browser))


if __name__ == "__main__":
    main()
