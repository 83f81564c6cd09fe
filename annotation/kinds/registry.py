from typing import Any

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
