"""`make bench`: measures the peer, then Earmark, and prints one table."""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from benchmarks.measures import Figures, conditions, table
from benchmarks.peer import measure_peer
from benchmarks.steps import STEPS, announce, measure_earmark


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="make bench",
        description="Time Earmark beside Label Studio.",
        epilog='example: make bench ARGS="--no-peer --steps load"',
    )
    parser.add_argument("--seed", type=int, default=0, help="of Earmark's corpus (default: %(default)s)")
    parser.add_argument(
        "--peer-folder",
        type=Path,
        default=Path(tempfile.gettempdir(), "earmark-peer"),
        metavar="DIR",
        help="where Label Studio is installed, or will be (default: %(default)s)",
    )
    parser.add_argument("--no-peer", action="store_true", help="measure Earmark alone")
    parser.add_argument("--browser", action="store_true", help="time the workbench too, in Chromium")
    parser.add_argument("--steps", nargs="*", choices=STEPS, default=STEPS, help="Earmark's (default: all)")
    options = parser.parse_args()
    if options.browser and not (shutil.which("chromium") and shutil.which("ffmpeg")):
        parser.error("--browser needs chromium and ffmpeg on PATH.")

    peer: Figures = {}
    loads = [("at the start", os.getloadavg()[0])]
    if not options.no_peer:
        script = Path(os.environ.get("EARMARK_SAMPLES", ""), "peer", "run")
        if not script.is_file():
            parser.error("set EARMARK_SAMPLES to the folder that holds peer/run, or pass --no-peer.")
        announce("Label Studio")
        peer = measure_peer(script, options.peer_folder, browser=options.browser)
        loads.append(("after Label Studio", os.getloadavg()[0]))
    earmark = measure_earmark(options.steps, options.seed, browser=options.browser)
    loads.append(("at the end", os.getloadavg()[0]))
    print(f"{table(peer, earmark)}\n\n{conditions(options.seed, loads)}")


if __name__ == "__main__":
    main()
