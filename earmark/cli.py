"""The `earmark` command, which is also `manage.py`."""

import atexit
import gc
import os
import sys

from earmark import __version__
from earmark.loading import loading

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
        print(__version__)
    else:
        _run(arguments)


def _run(arguments: list[str]) -> None:
    """Django's own commands, such as `makemigrations`, work too."""
    name = arguments[0]
    with loading():
        import django
        from django.core.management import execute_from_command_line, get_commands, load_command_class

        django.setup()
        if name in get_commands():
            load_command_class(get_commands()[name], name)
        elif name != "help":
            sys.exit(f"There is no command {name}; `earmark --help` lists them.")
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
