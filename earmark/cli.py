"""The `earmark` command, which is also `manage.py`."""

import atexit
import gc
import os
import sys
from importlib.metadata import version

import django
from django.core.management import execute_from_command_line, get_commands, load_command_class

COMMANDS = (
    "demo",
    "serve",
    "worker",
    "user",
    "convert",
    "transcribe",
    "ingest",
    "select",
    "queue",
    "agreement",
    "release",
    "verify",
    "diff",
    "export",
    "train",
    "score",
    "predict",
    "cascade",
    "heuristic",
    "backup",
    "restore",
    "doctor",
)


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "earmark.settings")
    # Otherwise Python takes every loaded class apart as it exits, which is a tenth of a short command.
    atexit.register(gc.freeze)
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(_overview())
    elif arguments == ["--version"]:
        print(version("earmark"))
    elif not _is_command(arguments[0]):
        sys.exit(f"There is no command {arguments[0]}; `earmark --help` lists them.")
    else:
        execute_from_command_line(["earmark", *arguments])


def _is_command(name: str) -> bool:
    """Django's own commands, such as `makemigrations`, work too."""
    django.setup()
    return name == "help" or name in get_commands()


def _overview() -> str:
    django.setup()
    apps = get_commands()
    lines = [f"  {name:<11}{load_command_class(apps[name], name).help}" for name in COMMANDS]
    return "\n".join(
        ["usage: earmark COMMAND [options]", "", *lines, "", "`earmark COMMAND --help` gives an example."]
    )
