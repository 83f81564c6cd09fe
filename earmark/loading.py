"""Keeps the start of a process short."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# REST framework, Django's test tools and Celery import these wherever they are installed, for features that
# Earmark does not use.
OPTIONAL = ("django.contrib.postgres", "jinja2", "psutil", "pygments", "requests")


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


@contextmanager
def without_optional_libraries() -> Iterator[None]:
    hidden = [name for name in OPTIONAL if name not in sys.modules]
    # None makes an import fail, as if the module were not installed.
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
