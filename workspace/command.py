"""What every `earmark` command shares: help with an example, `--json`, progress and one-line errors."""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import msgspec
from django.core.management.base import BaseCommand, CommandError, CommandParser

from workspace.audit.operations import UNRECORDED
from workspace.errors import Refused
from workspace.home import prepare_database
from workspace.progress import Progress

if TYPE_CHECKING:
    from tqdm import tqdm

DJANGO_OPTIONS = {"version", "verbosity", "settings", "pythonpath", "traceback", "no_color", "force_color"}
NOT_FOR_THE_LOG = DJANGO_OPTIONS | {"json", "skip_checks"}


class TerminalProgress(Progress):
    """A bar for each stage, on standard error and only where that is a terminal."""

    def __init__(self) -> None:
        self._stage: str | None = None
        self._bar: tqdm[Any] | None = None

    def advance(self, stage: str, done: float, total: float) -> None:
        if not sys.stderr.isatty():
            return
        if self._bar is None or stage != self._stage:
            from tqdm import tqdm

            self.close()
            layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
            self._stage = stage
            self._bar = tqdm(desc=stage, total=total, leave=False, bar_format=layout)
        self._bar.update(done - self._bar.n)

    def log(self, line: str) -> None:
        write = print if self._bar is None else self._bar.write
        write(line, file=sys.stderr)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


class EarmarkCommand(BaseCommand):
    example: str
    needs_database = True
    migrates = True
    """Whether the database is brought up to date before it runs."""
    reports = True
    """Whether it takes `--json`."""
    requires_system_checks: list[str] = []

    def run(self, options: argparse.Namespace) -> None:
        raise NotImplementedError

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(
            prog_name,
            subcommand,
            epilog=f"example:\n  {self.example}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        # argparse prints this before each error, and it would bury the one sentence that matters.
        parser.print_usage = lambda file=None: None  # type: ignore[method-assign]
        if self.reports:
            parser.add_argument("--json", action="store_true", help="print the result as JSON")
        for action in parser._actions:
            if action.dest in DJANGO_OPTIONS:
                action.help = argparse.SUPPRESS
        return parser

    def execute(self, *args: Any, **options: Any) -> None:
        try:
            super().execute(*args, **options)
        except CommandError as error:
            if not self._called_from_command_line:  # type: ignore[attr-defined]
                raise
            # Django would put the exception's name before the sentence.
            self.stderr.write(str(error))
            sys.exit(error.returncode)

    def handle(self, *args: Any, **options: Any) -> None:
        self.progress = TerminalProgress()
        self._as_json = options.get("json", False)
        try:
            if self.needs_database and self.migrates:
                prepare_database()
            with self._recorded(options):
                self.run(argparse.Namespace(**options))
        except Refused as refusal:
            raise CommandError(str(refusal)) from None
        except BrokenPipeError:
            # The reader left, as `head` does. Python would complain again when it flushes on exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}." if error.filename else error) from None
        except KeyboardInterrupt:
            raise CommandError("Stopped.", returncode=130) from None
        finally:
            self.progress.close()

    @contextmanager
    def _recorded(self, options: dict[str, Any]) -> Iterator[None]:
        """Writes the audit log, also after a failure, since part of the work may have been done."""
        operation = f"earmark {type(self).__module__.rpartition('.')[2]}"
        if not self.needs_database or operation in UNRECORDED:
            yield
            return
        # Imported here, so that the benchmarks can use `table` without setting Django up.
        from workspace.audit import trail
        from workspace.audit.log import record_command

        own = {name: value for name, value in options.items() if name not in NOT_FOR_THE_LOG}
        with trail.followed() as followed:
            try:
                yield
            except (Refused, CommandError, BrokenPipeError, KeyboardInterrupt):
                if self.migrates:
                    record_command(operation, self.help, trail.Trail(), own, finished=False)
                raise
        record_command(operation, self.help, followed, own, finished=True)

    def report(self, result: object, text: str) -> None:
        """Prints `result` under `--json`, and `text` otherwise."""
        self.progress.close()
        self.stdout.write(msgspec.json.encode(result).decode() if self._as_json else text)
