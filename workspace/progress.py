"""How long work reports on itself, without knowing whether a job or a terminal is listening."""


class Progress:
    """Listens to long work. This base class discards what it hears."""

    def advance(self, stage: str, done: float, total: float) -> None:
        """`done` of `total` units of `stage` are finished. Cheap enough to call on every step."""

    def log(self, line: str) -> None:
        """Something worth reading afterwards."""


QUIET = Progress()


class Part(Progress):
    """One of several pieces of a job, numbered from 0. Its stages carry its name."""

    def __init__(self, whole: Progress, name: str, number: int, among: int) -> None:
        self._whole = whole
        self._name = f"{name} ({number + 1} of {among})" if among > 1 else name

    def advance(self, stage: str, done: float, total: float) -> None:
        self._whole.advance(f"{self._name}: {stage}", done, total)

    def log(self, line: str) -> None:
        self._whole.log(line)
