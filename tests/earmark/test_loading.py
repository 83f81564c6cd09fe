import subprocess
import sys

from earmark.loading import OPTIONAL

SERVER = """
import django, gc, sys
django.setup()
from earmark.server import _load
_load()
print(gc.isenabled(), *sorted(sys.modules.keys() & set(sys.argv[1:])))
import requests
"""


def test_the_server_starts_without_libraries_that_it_may_never_need_and_can_still_import_them(monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "earmark.settings")
    command = [sys.executable, "-c", SERVER, *OPTIONAL, "pyarrow", "pandas", "torch"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.split() == ["True"]
