"""Puts what was done into words.

Free text could hold a secret or a recording's words, which erasure must be able to remove. So rows are
named by number, bar a few, and of what was sent only numbers and choices are kept.
"""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Any, Literal, get_origin

import msgspec
from msgspec import Struct

from workspace.audit.trail import Touched, Trail
from workspace.wording import listed

NAMED = {
    "project": "the project {row.name}",
    "queue": "the queue {row.name}",
    "release": "release {row.number}",
    "membership": "{row.user.username}",
    "user": "{row.username}",
    "invitation": "invitation {id} ({row.role})",
    "job": "job {id} ({row.name})",
    "run": "run {id} ({row.model})",
}
# Fields whose text is checked against a list, or names a member.
CHOICES = {"kind", "role", "model", "preset", "level", "format", "language", "currency", "username"}
IRREGULAR = {
    "begin": "began",
    "build": "built",
    "choose": "chose",
    "find": "found",
    "give": "gave",
    "go": "went",
    "hide": "hid",
    "hold": "held",
    "keep": "kept",
    "leave": "left",
    "make": "made",
    "pay": "paid",
    "run": "ran",
    "say": "said",
    "send": "sent",
    "take": "took",
    "tell": "told",
    "undo": "undid",
    "withdraw": "withdrew",
    "write": "wrote",
    "cancel": "cancelled",
    "label": "labelled",
    "admit": "admitted",
    "submit": "submitted",
    **{verb: verb for verb in ("cut", "let", "put", "read", "reset", "set", "split")},
}
NOT_VERBS = {"a", "an", "the", "your", "what", "which", "how", "whether", "each", "every", "all", "one"}


class Names(dict[str, str]):
    """What to call the rows that were touched, by their model's name."""

    def __init__(self, trail: Trail) -> None:
        super().__init__({_noun(each): _name(each) for each in trail.touched.values()})
        self.looked_up = [_noun(each) for each in trail.touched.values() if each.looked_up]

    def __missing__(self, noun: str) -> str:
        return f"{'an' if noun[0] in 'aeio' else 'a'} {noun}"


def _noun(touched: Touched) -> str:
    return str(touched.row._meta.verbose_name)


def _name(touched: Touched) -> str:
    noun = _noun(touched)
    return NAMED.get(noun, "{noun} {id}").format(noun=noun, row=touched.row, id=touched.id)


def past_tense(verb: str) -> str:
    if verb in IRREGULAR:
        return IRREGULAR[verb]
    if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", verb):
        return f"{verb}{verb[-1]}ed"
    return re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"


def from_description(description: str, names: Names, *, download: bool = False) -> str:
    """Turns "Delete a queue, if empty." into "deleted the queue Summaries"."""
    sentence = re.split(r"\.(?:\s|$)", " ".join(description.split()))[0]
    clause = re.split(r"[,:;] ", sentence)[0]
    first, _, rest = (clause[:1].lower() + clause[1:]).partition(" ")
    if download:
        action = f"downloaded {first} {rest}"
    elif first in NOT_VERBS or re.search(r"(^\w+|,) or ", sentence) or not rest:
        # It does not say what happened, or which of several things did.
        action = f"used “{sentence}”"
    else:
        action = f"{past_tense(first)} {rest}"
    return _with_names(re.sub(r"\byour\b", "their", action), names)


def _with_names(action: str, names: Names) -> str:
    unmentioned = set(names)

    def name(match: re.Match[str]) -> str:
        if match[1] not in unmentioned:
            return match[0]
        unmentioned.remove(match[1])
        return names[match[1]]

    if not action.endswith("”"):
        action = re.sub(rf"\b(?:an?|the|this) ({'|'.join(map(re.escape, names))})\b", name, action)
    places = [names[noun] for noun in names.looked_up if noun in unmentioned and noun != "project"]
    return f"{action} ({listed(places)})" if places else action


def details_of(body: object, sent: Mapping[str, Any], *, name_the_rest: bool) -> str:
    """The fields of `body` that were sent. Those with free text are at most named."""
    return ", ".join(_fields(body, sent, name_the_rest)) if isinstance(body, Struct) else ""


def _fields(body: Struct, sent: Mapping[str, Any], name_the_rest: bool) -> Iterator[str]:
    for field in msgspec.structs.fields(body):
        if field.encode_name not in sent:
            continue
        value, title = getattr(body, field.name), field.name.replace("_", " ")
        chosen = field.name in CHOICES or isinstance(value, Enum) or get_origin(field.type) is Literal
        if isinstance(value, bool):
            yield f"{title}: {'yes' if value else 'no'}"
        elif isinstance(value, int | float | Decimal | date) or (chosen and _is_a_word(value)):
            yield f"{title}: {value}"
        elif isinstance(value, Struct) and isinstance(sent[field.encode_name], dict):
            yield from _fields(value, sent[field.encode_name], name_the_rest)
        elif name_the_rest:
            yield title


def options_of(options: Mapping[str, object]) -> str:
    """Of a query or a command line: the switches, numbers and choices."""
    shown = {
        name.replace("_", " "): "yes" if value in ("true", "True") or value is True else value
        for name, value in options.items()
        if re.fullmatch(r"[a-z_]{1,30}", name)
        and (re.fullmatch(r"[Tt]rue|[\d.-]{1,12}", str(value)) or (name in CHOICES and _is_a_word(value)))
    }
    return ", ".join(f"{name}: {value}" for name, value in shown.items())


def _is_a_word(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[\w.@+-]{1,40}", value))
