import argparse

from workspace.command import EarmarkCommand


class Command(EarmarkCommand):
    help = "Run a worker alone, for ingest, releases, training and scoring."
    example = "earmark worker"
    reports = False

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        # The id of the server that started it, which it must not outlive.
        parser.add_argument("--beside", type=int, help=argparse.SUPPRESS)

    def run(self, options: argparse.Namespace) -> None:
        from earmark.worker import run_worker

        print("The worker is waiting for jobs.", flush=True)
        run_worker(options.beside)
