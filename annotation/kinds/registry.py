from typing import Any

import msgspec

from annotation.kinds.chapters import Chapters
from annotation.kinds.kind import Kind
from annotation.kinds.paragraphs import Paragraphs
from annotation.kinds.summary import Summary
from workspace.errors import Refused
from workspace.wording import listed

KINDS: dict[str, Kind[Any, Any]] = {kind.name: kind for kind in (Summary(), Paragraphs(), Chapters())}


def kind_named(name: str) -> Kind[Any, Any]:
    if name not in KINDS:
        raise Refused(
            f"There is no kind of task called {name}; choose {listed(KINDS, last='or')}.", field="kind"
        )
    return KINDS[name]


def require_right_answer(name: str, field: str | None = None) -> None:
    if not KINDS[name].has_right_answer:
        raise Refused(
            "This kind of task has no right answer, so it has no gold and no reference.", field=field
        )


def shaped_basis(kind: Kind[Any, Any], content: object) -> Any:
    """The stored content of the label that one of this kind was made on, as a label. None stays None."""
    return msgspec.convert(content, KINDS[kind.follows].label_shape) if kind.follows and content else None
