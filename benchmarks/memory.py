"""The memory of a process and its descendants, in megabytes."""

import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

import psutil

SAMPLE_SECONDS = 0.1


def shared_fairly(pid: int) -> float:
    """The sum of the proportional set sizes, which counts a shared page once."""
    return sum(_over_tree(pid, lambda process: process.memory_full_info().pss))


class PeakMemory:
    """The largest resident set of any one process in the tree, while the block runs."""

    def __init__(self, pid: int) -> None:
        self.megabytes = 0.0
        self._pid, self._done = pid, threading.Event()
        self._watcher = threading.Thread(target=self._watch)

    def __enter__(self) -> "PeakMemory":
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._watcher.join()

    def _watch(self) -> None:
        while True:
            sizes = _over_tree(self._pid, lambda process: process.memory_info().rss)
            self.megabytes = max([self.megabytes, *sizes])
            if self._done.wait(SAMPLE_SECONDS):
                return


def _over_tree(pid: int, size: Callable[[psutil.Process], int]) -> Iterator[float]:
    with suppress(psutil.NoSuchProcess):
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                yield size(process) / 1e6
