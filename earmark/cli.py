"""The `earmark` command, which is also `manage.py`."""

import os
import sys
from importlib.metadata import version

COMMANDS = (
    "demo",
    "serve",
    "worker",
    "user",
    "convert",
    "ingest",
    "select",
    "queue",
    "agreement",
    "release",
    "train",
    "score",
    "predict",
)


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "earmark.settings")
    from django.core.management import execute_from_command_line

    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(_overview())
    elif arguments == ["--version"]:
        print(version("earmark"))
    else:
        execute_from_command_line(["earmark", *arguments])


def _overview() -> str:
    import django
    from django.core.management import get_commands, load_command_class

    django.setup()
    apps = get_commands()
    lines = [f"  {name:<11}{load_command_class(apps[name], name).help}" for name in COMMANDS]
    return "\n".join(
        ["usage: earmark COMMAND [options]", "", *lines, "", "`earmark COMMAND --help` gives an example."]
    )
