"""Keeps the start of a process short."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

# The API's libraries import these wherever they are installed, for features that Earmark does not use.
UNUSED_BY_THE_API = ("django.contrib.postgres", "jinja2", "requests")


@contextmanager
def loading() -> Iterator[None]:
    """What is imported lives as long as the process, so the collector need never look through it.

    Left alone, it also stays shared with the processes that are forked from this one.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def load_api_libraries() -> None:
    hidden = [name for name in UNUSED_BY_THE_API if name not in sys.modules]
    # None makes an import fail, as if the module were not installed.
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import_module("drf_spectacular.views")
    finally:
        for name in hidden:
            del sys.modules[name]
