import argparse

from earmark.management.commands.worker import add_lanes_option
from earmark.server import add_address_options, serve
from workspace.command import EarmarkCommand
from workspace.models import User


class Command(EarmarkCommand):
    help = "Run the web server and a worker, after bringing the database up to date."
    example = "earmark serve --port 8000"
    reports = False

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_address_options(parser)
        add_lanes_option(parser)
        parser.add_argument(
            "--no-worker", dest="lanes", action="store_const", const=[], help="leave jobs to other machines"
        )

    def run(self, options: argparse.Namespace) -> None:
        hint = (
            ""
            if User.objects.exists()
            else "\nAdd the first lead with `earmark user NAME --project P --role lead`."
        )

        def announce(address: str) -> None:
            print(f"Earmark is at {address}{hint}", flush=True)

        serve(options.host, options.port, announce, options.lanes)
