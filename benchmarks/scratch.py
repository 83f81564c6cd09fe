import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch_home() -> Iterator[Path]:
    """Starts Django in this process, on a new SQLite database in a temporary folder."""
    with tempfile.TemporaryDirectory() as folder:
        # The caller's own settings could name a real database.
        own = dict.fromkeys(["DATABASE_URL", "BROKER_URL", "STORAGE_URL", "PUBLIC_URL"], "")
        os.environ.update(own, EARMARK_HOME=folder, DJANGO_SETTINGS_MODULE="earmark.settings")
        import django
        from django.core.management import call_command

        django.setup()
        call_command("migrate", verbosity=0)
        yield Path(folder)
