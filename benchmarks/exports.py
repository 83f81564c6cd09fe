"""CPU time and peak memory of a release, the exports and a search, each in a process of its own.

python -m benchmarks.exports [--times 10]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.client import Failed
from benchmarks.generated import CLIPS, corpus, write_bundle

PROJECT = "generated"
# A word that every recording has, and one that none has, for which all the text must be read.
QUERIES = ("garlic", "zeppelin")


def measure(folder: Path, *arguments: object) -> tuple[float, float, str]:
    """The CPU seconds, peak megabytes and output of `python -m …`."""
    environment = os.environ | {"EARMARK_HOME": str(folder / "home"), "BROKER_URL": ""}
    command = [sys.executable, "-m", *map(str, arguments)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise Failed(f"`{' '.join(command)}` failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output


def search(query: str) -> float:
    """The CPU seconds of what the library's page does: count, and find the hits of the first 50."""
    import django

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "earmark.settings")
    django.setup()
    from corpus.library import LibraryFilter, library
    from corpus.search import hits_in
    from workspace.projects import project_named

    recordings, start = library(project_named(PROJECT)), time.process_time()
    found = LibraryFilter({"search": query}, recordings).qs
    if found.count():
        for recording in found[:50]:
            hits_in(recording, query, 3)
    return time.process_time() - start


def run(times: int, folder: Path) -> None:
    recordings = (
        each | {"id": f"{each['id']}-{seed}"} for seed in range(times) for each in corpus(seed, labelled=True)
    )
    measure(folder, "earmark", "ingest", PROJECT, write_bundle(folder / "corpus.jsonl", recordings))
    commands: dict[str, tuple[object, ...]] = {
        "release": ("release", PROJECT, "--out", folder / "release"),
        "verify": ("verify", folder / "release"),
        "diff": ("diff", folder / "release", folder / "release"),
        "export, bundle": ("export", PROJECT, "--out", folder / "project.jsonl"),
        "export, CSV": ("export", PROJECT, "--out", folder / "labels.csv"),
    }
    print(f"| {times * CLIPS:,} labelled clips | CPU seconds | peak MB |\n|---|---|---|")
    for name, arguments in commands.items():
        seconds, megabytes, _ = measure(folder, "earmark", *arguments)
        print(f"| {name} | {seconds:.2f} | {megabytes:.0f} |", flush=True)
    for query in QUERIES:
        _, megabytes, output = measure(folder, "benchmarks.exports", "--search", query)
        print(f"| search for {query} | {float(output):.2f} | {megabytes:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=1, help=f"the size, in multiples of {CLIPS:,} clips")
    parser.add_argument("--search", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.search:
        print(search(options.search))
        return
    with tempfile.TemporaryDirectory() as folder:
        run(options.times, Path(folder))


if __name__ == "__main__":
    main()
