"""The forms that a text takes before a model reads it (Vico and Niehues, section 4.2)."""

import html
import re
import unicodedata
from typing import Literal, get_args

from anyascii import anyascii

from corpus.text.language import Language

Form = Literal["clean", "asr-like", "recognised"]
FORMS: tuple[Form, ...] = get_args(Form)

TAG = re.compile(r"</?[A-Za-z][^<>]*>")
# No bracket may lie inside, so the speech between two annotations stays.
ANNOTATION = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）|[♪♫]")
LOOSE_STOP = re.compile(r" (?=[,.;:?!](?: |$))")
ENGLISH_NUMBER = re.compile(r"(\d+(?:,\d{3}(?!\d))*(?:\.\d+)?)(?:(st|nd|rd|th|s)\b)?( ?%)?")
DIGITS = re.compile(r"\d+")
LOOSE_APOSTROPHE = re.compile(r"(?<!\w)'|'(?!\w)")
MOST_DIGITS = 15
"""A longer number is a code, and is read digit by digit."""


def without_tags(text: str) -> str:
    return html.unescape(TAG.sub("", text))


def clean(text: str, language: Language) -> str:
    """Without tags and annotations such as "(Laughter)". English is also put into ASCII."""
    text = ANNOTATION.sub(" ", without_tags(text))
    if language.code == "en" and not text.isascii():
        text = anyascii(text.replace("—", " -- "))
    return LOOSE_STOP.sub("", " ".join(text.split()))


def asr_like(text: str, language: Language) -> str:
    """Clean text as a recogniser would write it: lower case, numbers in words, and only apostrophes."""
    text = clean(text, language)
    if language.code == "en":
        text = ENGLISH_NUMBER.sub(lambda number: f" {_in_english(number)} ", text)
    else:
        gap = " " if language.spaced else ""
        text = DIGITS.sub(lambda number: gap + _in_words(number[0], language.code) + gap, text)
    marks = {
        ord(mark): " " for mark in set(text) if unicodedata.category(mark)[0] in "PS" and mark not in "'’"
    }
    return " ".join(LOOSE_APOSTROPHE.sub(" ", text.translate(marks | {ord("’"): "'"})).lower().split())


def _in_english(number: re.Match[str]) -> str:
    written, ending, percent = number.groups()
    whole, _, decimals = written.replace(",", "").partition(".")
    if ending and ending != "s":
        kind = "ordinal"
    else:
        kind = "year" if re.fullmatch(r"1[5-9]\d\d|20\d\d", written) and not percent else "cardinal"
    words = _in_words(whole, "en", kind)
    if decimals:
        words += " point " + " ".join(_in_words(digit, "en") for digit in decimals)
    if ending == "s":
        words = re.sub("y$", "ie", words) + "s"
    return f"{words} percent" if percent else words


def _in_words(digits: str, code: str, kind: str = "cardinal") -> str:
    """The digits themselves, in a language whose numbers are not known."""
    from num2words import CONVERTER_CLASSES, num2words

    if code not in CONVERTER_CLASSES:
        return digits
    if len(digits) > MOST_DIGITS:
        return " ".join(_in_words(digit, code) for digit in digits)
    try:
        return str(num2words(int(digits), lang=code, to=kind))
    except (OverflowError, NotImplementedError, KeyError, IndexError):
        # Some languages' tables end at a million or a billion.
        return digits
