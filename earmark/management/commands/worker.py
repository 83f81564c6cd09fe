import argparse

from django.conf import settings

from workspace.command import EarmarkCommand


def add_lanes_option(parser: argparse.ArgumentParser) -> None:
    lanes = list(settings.JOB_LANES)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument(
        "--lanes",
        nargs="+",
        choices=lanes,
        default=lanes,
        metavar="LANE",
        help=f"the jobs that the worker takes: any of {', '.join(lanes)} (default: all)",
    )
    choice.add_argument(
        "--no-training",
        dest="lanes",
        action="store_const",
        const=[lane for lane in lanes if lane != "training"],
        help="take every job but training",
    )


class Command(EarmarkCommand):
    help = "Run a worker alone, for ingest, releases, training and every other job."
    example = "earmark worker --lanes training"
    reports = False

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_lanes_option(parser)
        # The id of the server that started it, which it must not outlive.
        parser.add_argument("--beside", type=int, help=argparse.SUPPRESS)

    def run(self, options: argparse.Namespace) -> None:
        from earmark.worker import run_worker

        print("The worker is waiting for jobs.", flush=True)
        run_worker(set(options.lanes), options.beside)
