"""Whatever a model reports of its training, as rows that a person can read."""

from typing import Any, NamedTuple

SPELLINGS = {"f1": "F1", "pk": "Pk", "m": "M", "chitchat": "chit-chat"}


class Finding(NamedTuple):
    name: str
    value: str
    inner: bool = False
    """It is one part of the finding above it."""


def finding_rows(findings: dict[str, Any]) -> list[Finding]:
    rows = []
    for name, value in findings.items():
        if isinstance(value, dict):
            rows.append(Finding(_in_words(name), ""))
            rows += [Finding(_in_words(part), _written(each), inner=True) for part, each in value.items()]
        else:
            rows.append(Finding(_in_words(name), _written(value)))
    return rows


def _in_words(name: str) -> str:
    words = [SPELLINGS.get(word, word) for word in name.split("_")]
    return " ".join([words[0][:1].upper() + words[0][1:], *words[1:]])


def _written(value: object) -> str:
    match value:
        case bool():
            return "Yes" if value else "No"
        case int():
            return f"{value:,}"
        case float():
            return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
        case list():
            return ", ".join(map(_written, value))
        case dict():
            return ", ".join(f"{name}: {_written(each)}" for name, each in value.items())
    return "None" if value is None else str(value)
