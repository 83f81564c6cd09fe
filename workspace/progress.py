"""How long work reports on itself, without knowing whether a job or a terminal is listening."""


class Progress:
    """Listens to long work. This base class discards what it hears."""

    def advance(self, stage: str, done: float, total: float) -> None:
        """`done` of `total` units of `stage` are finished. Cheap enough to call on every step."""

    def log(self, line: str) -> None:
        """Something worth reading afterwards."""


QUIET = Progress()
