"""Checks untrusted values against a Struct, and words the failure for a person."""

import re
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta

from workspace.errors import Refused

Shape = TypeVar("Shape")

Id = Annotated[int, Meta(ge=1, le=2**62)]
Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Name = Annotated[str, Meta(min_length=1, max_length=100, pattern=r"\S")]

PLAIN_WORDS = {
    " | null": "",
    "`int`": "a whole number",
    "`float`": "a number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "an object",
    "`null`": "nothing",
    "matching regex '\\\\S'": "that is not blank",
    "of length >= 1": "that is not empty",
    "of length <=": "no longer than",
    ">=": "of at least",
    "<=": "of at most",
    " > ": " above ",
    "Invalid enum value": "There is no choice",
    "Object missing required field": "Missing",
    "Object contains unknown field": "There is no field",
    "`": "",
}


def parse(value: object, shape: type[Shape], *, from_text: bool = False) -> Shape:
    """`from_text` is for values that arrive as strings, as in a query or a form."""
    try:
        return msgspec.convert(value, shape, strict=not from_text)
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at `$")
        names = re.findall(r"\.(\w+)", path) + re.findall(r"field `(\w+)`", problem)
        for technical, plain in PLAIN_WORDS.items():
            problem = problem.replace(technical, plain)
        field = names[-1] if names else None
        where = f" for {field.replace('_', ' ')}" if field and field not in problem else ""
        raise Refused(f"{problem}{where}.", field=field) from None


def plain(value: object) -> Any:
    """A Struct as the dicts and lists that a JSON column stores."""
    return msgspec.json.decode(msgspec.json.encode(value))
