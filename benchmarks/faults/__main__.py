"""Injects faults under load, or sends in a crowd, and checks what is stored."""

import argparse
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.faults.crowd import run_crowd
from benchmarks.faults.injections import FAULTS
from benchmarks.faults.load import IN_PROJECT
from benchmarks.faults.site import Site, running_site
from benchmarks.faults.trial import ANNOTATORS, run_trial
from benchmarks.measures import conditions
from benchmarks.services import free_ports

DATABASES = ("sqlite", "postgres")
COLUMNS = "fault, database, times, labels, requests repeated, jobs, run again, failed, problems".split(", ")  # noqa: SIM905
MOST_SHOWN = 10


def parse_options() -> argparse.Namespace:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES)
    shared.add_argument("--seed", type=int, default=0)
    shared.add_argument(
        "--port", type=int, help="the first of three on loopback (default: any that are free)"
    )
    shared.add_argument("--logs", type=Path, metavar="DIR", help="keep the servers' logs here")
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    commands = parser.add_subparsers(required=True)

    inject = commands.add_parser("inject", parents=[shared], help="inject faults while people work")
    inject.add_argument("--faults", nargs="+", choices=FAULTS, default=list(FAULTS))
    inject.add_argument("--times", type=int, default=20, help="for each fault (default: %(default)s)")
    inject.set_defaults(run=inject_faults)

    crowd = commands.add_parser("crowd", parents=[shared], help="label during an ingest and a training run")
    crowd.add_argument("--annotators", type=int, default=200)
    crowd.add_argument("--seconds", type=float, default=120)
    crowd.add_argument(
        "--pause", type=float, default=5, help="mean seconds over a task (default: %(default)s)"
    )
    crowd.add_argument("--recordings", type=int, default=375, help="of 16 clips, at the start")
    crowd.set_defaults(run=send_crowd)
    return parser.parse_args()


@contextmanager
def new_site(options: argparse.Namespace, name: str, database: str, annotators: int) -> Iterator[Site]:
    ports = [options.port + n for n in range(3)] if options.port else free_ports(3)
    with tempfile.TemporaryDirectory(prefix="earmark-faults-") as folder:
        try:
            with running_site(
                Path(folder), ports, annotators, services=database == "postgres", small_disk=name == "disk"
            ) as site:
                yield site
        finally:
            for log in Path(folder).glob("*.log") if options.logs else []:
                options.logs.mkdir(parents=True, exist_ok=True)
                shutil.copy(log, options.logs / f"{name}-{database}-{log.name}")


def inject_faults(options: argparse.Namespace) -> Iterator[str]:
    print_row(*COLUMNS)
    print_row(*["---"] * len(COLUMNS))
    for name in options.faults:
        for database in (each for each in options.databases if each in FAULTS[name].databases):
            with new_site(options, name, database, ANNOTATORS) as site:
                ledger = run_trial(site, FAULTS[name], options.times, options.seed).ledger
                jobs = site.lead.rows(f"{IN_PROJECT}/jobs/")
            print_row(
                *(name, database, options.times, len(set(ledger.receipts)), len(ledger.setbacks), len(jobs)),
                sum(job["attempt"] > 1 for job in jobs),
                sum(job["status"] == "failed" for job in jobs),
                len(ledger.problems),
            )
            yield from (f"{name}, {database}: {problem}" for problem in ledger.problems[-MOST_SHOWN:])


def send_crowd(options: argparse.Namespace) -> Iterator[str]:
    for database in options.databases:
        with new_site(options, "crowd", database, options.annotators) as site:
            report, problems = run_crowd(
                site, options.seconds, options.pause, options.recordings, options.seed
            )
        print(f"On {database}, {report}\nproblems: {len(problems)}", flush=True)
        yield from problems[:MOST_SHOWN]


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def main() -> int:
    options, load, status = parse_options(), os.getloadavg()[0], 0
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    for problem in options.run(options):
        print(problem, file=sys.stderr, flush=True)
        status = 1
    print(f"\n{conditions(options.seed, [('at the start', load), ('at the end', os.getloadavg()[0])])}")
    return status


if __name__ == "__main__":
    sys.exit(main())
