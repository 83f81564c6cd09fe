import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django

from benchmarks.installation import Installation, installed
from benchmarks.measures import SQLITE
from workspace.home import prepare_database


@contextmanager
def scratch_home() -> Iterator[Path]:
    """Starts Django in this process, on a new SQLite database in a temporary folder."""
    with installed(SQLITE) as earmark:
        set_up_django(earmark)
        yield earmark.folder


def set_up_django(earmark: Installation) -> None:
    os.environ.update(earmark.variables, DJANGO_SETTINGS_MODULE="earmark.settings")
    django.setup()
    prepare_database()
