"""`--preset` and `--set`, for the commands that take a model's settings."""

import argparse

from workspace.errors import Refused


def add_setting_options(parser: argparse.ArgumentParser, presets: str) -> None:
    parser.add_argument("--preset", default="default", help=presets)
    parser.add_argument(
        "--set", metavar="NAME=VALUE", action="append", default=[], help="change one of the settings"
    )


def settings_from(options: argparse.Namespace) -> dict[str, str]:
    settings = {}
    for setting in options.set:
        name, equals, value = setting.partition("=")
        if not equals:
            raise Refused(f"--set takes NAME=VALUE, such as epochs=2, not {setting}.")
        settings[name] = value
    return settings
