"""Reads a pickle of lists, dicts, text and numbers. Python's unpickler never sees it, so no code can run."""

import pickletools
import warnings
from collections.abc import Callable
from typing import Any

from corpus.readers.faults import MAX_DOCUMENT_BYTES, Fault

OPENINGS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05", b"(lp0\n", b"]q\0")
SCALARS = {
    *("INT", "BININT", "BININT1", "BININT2", "LONG", "LONG1", "FLOAT", "BINFLOAT"),
    *("UNICODE", "BINUNICODE", "SHORT_BINUNICODE", "BINUNICODE8", "NONE"),
}
FRESH: dict[str, Callable[[], object]] = {
    "EMPTY_LIST": list,
    "EMPTY_TUPLE": list,
    "EMPTY_DICT": dict,
    "NEWFALSE": bool,
    "NEWTRUE": lambda: True,
}
ITEM_BYTES = 100
"""About what an item of a list or dict takes in memory."""


def plain_values(content: bytes) -> Any:
    """Tuples become lists."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _built(content)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise Fault("the pickle is damaged or cut short") from None


def _built(content: bytes) -> Any:
    stack: list[Any] = []
    outer: list[list[Any]] = []
    memo: dict[Any, Any] = {}
    repeated = 0
    for opcode, argument, _ in pickletools.genops(content):
        name = opcode.name
        if name in SCALARS:
            stack.append(argument)
        elif name == "MEMOIZE" or name.endswith("PUT"):
            memo[len(memo) if argument is None else argument] = stack[-1]
        elif name.endswith("GET"):
            value = memo[argument]
            # A few bytes can repeat a large value, so repeats count towards the file's size.
            repeated += _size(value)
            if repeated > MAX_DOCUMENT_BYTES:
                raise Fault("the pickle repeats its own values past the limit on a file's size")
            stack.append(value.copy() if isinstance(value, list | dict) else value)
        elif name == "MARK":
            outer.append(stack)
            stack = []
        elif name in FRESH:
            stack.append(FRESH[name]())
        elif name in ("APPENDS", "SETITEMS", "LIST", "TUPLE", "DICT"):
            items, stack = stack, outer.pop()
            if name in ("LIST", "TUPLE", "DICT"):
                stack.append({} if name == "DICT" else [])
            _fill(stack[-1], items)
        elif name in ("APPEND", "SETITEM"):
            items = [stack.pop() for _ in range(1 + (name == "SETITEM"))][::-1]
            _fill(stack[-1], items)
        elif name in ("TUPLE1", "TUPLE2", "TUPLE3"):
            stack.append([stack.pop() for _ in range(int(name[-1]))][::-1])
        elif name not in ("PROTO", "FRAME", "STOP"):
            raise Fault(f"the pickle holds code or objects ({name}), and only plain data is read")
    return stack.pop()


def _fill(container: Any, items: list[Any]) -> None:
    if isinstance(container, list):
        container += items
    elif all(isinstance(key, str) for key in items[::2]):
        container.update(zip(items[::2], items[1::2], strict=True))
    else:
        raise Fault("the pickle has a dict whose keys are not text")


def _size(value: object, depth: int = 0) -> int:
    if not isinstance(value, list | dict):
        return len(value) if isinstance(value, str) else 0
    if depth > 2:
        return MAX_DOCUMENT_BYTES + 1
    return sum(
        ITEM_BYTES + _size(item, depth + 1) for item in (value if isinstance(value, list) else value.values())
    )
