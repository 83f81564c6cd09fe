from typing import Any

import msgspec

from annotation.kinds.best_worst import BestWorst
from annotation.kinds.chapters import Chapters
from annotation.kinds.kind import DatasetKind, Kind
from annotation.kinds.paragraphs import Paragraphs
from annotation.kinds.ratings import Ratings
from annotation.kinds.summary import Summary
from workspace.errors import Refused
from workspace.wording import listed

KINDS: dict[str, Kind[Any, Any]] = {
    kind.name: kind for kind in (Summary(), Paragraphs(), Chapters(), BestWorst(), Ratings())
}
DATASET_KINDS: dict[str, DatasetKind[Any, Any]] = {
    name: kind for name, kind in KINDS.items() if isinstance(kind, DatasetKind)
}
JUDGING_KINDS = [name for name, kind in KINDS.items() if kind.judges]


def kind_named(name: str) -> Kind[Any, Any]:
    if name not in KINDS:
        raise Refused(
            f"There is no kind of task called {name}; choose {listed(KINDS, last='or')}.", field="kind"
        )
    return KINDS[name]


def dataset_kind_named(name: str) -> DatasetKind[Any, Any]:
    if kind_named(name).judges:
        raise Refused("Judgements are not part of the dataset; see their queue's results.", field="kind")
    return DATASET_KINDS[name]


def require_right_answer(name: str, field: str | None = None) -> None:
    if not KINDS[name].has_right_answer:
        raise Refused(
            "This kind of task has no right answer, so it has no gold and no reference.", field=field
        )


def shaped_basis(kind: Kind[Any, Any], content: object) -> Any:
    """The stored content of the label that one of this kind was made on, as a label. None stays None."""
    return msgspec.convert(content, KINDS[kind.follows].label_shape) if kind.follows and content else None
