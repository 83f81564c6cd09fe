import argparse

from earmark.demo.project import load_demo
from earmark.server import add_address_options, serve
from workspace.command import EarmarkCommand
from workspace.credentials import sign_in_link


class Command(EarmarkCommand):
    help = "Load the demo project, serve it, and print a sign-in link for each role."
    example = "earmark demo --port 8000"
    reports = False

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add_address_options(parser)

    def run(self, options: argparse.Namespace) -> None:
        accounts = load_demo()

        def announce(address: str) -> None:
            lines = [
                f"The demo is at {address}. Its recordings are model-written and its labels model-labelled.",
                "",
                *(f"  {role:<11}{sign_in_link(user, address)}" for role, user in accounts.items()),
                "",
                "Open a link to sign in as that role; `chapters` is an annotator in the chapter pool.",
                "`newcomer` is an annotator who starts with practice and the qualification round.",
                "`judge` is an annotator who compares and rates models' summaries.",
                "Ctrl+C stops the demo.",
            ]
            print("\n".join(lines), flush=True)

        serve(options.host, options.port, announce)
