import argparse

from workspace.command import EarmarkCommand


class Command(EarmarkCommand):
    help = "Run a worker alone, for ingest, releases, training and scoring."
    example = "earmark worker"
    reports = False

    def run(self, options: argparse.Namespace) -> None:
        from earmark.worker import run_worker

        print("The worker is waiting for jobs.", flush=True)
        run_worker()
