"""The one place that decides what a word, a stem, a stop word and a sentence are."""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache

import Stemmer

from corpus.text.stop_words import stop_words
from workspace.errors import Refused

UNSPACED = {"ja", "zh", "yue", "th", "lo", "km", "my"}

# Whisper's names that the Unicode CLDR spells otherwise.
WHISPER_NAMES = {"bengali": "bn", "castilian": "es", "mandarin": "zh", "myanmar": "my", "nynorsk": "nn"}

ASCII_FOLDING = bytes(
    byte if byte > 127 else ord(chr(byte).lower() if chr(byte).isalnum() else " ") for byte in range(256)
)
NON_ASCII = re.compile(r"[^\x00-\x7f]+")
# Soft hyphens, joiners, direction marks and variation selectors sit inside words.
INVISIBLE = re.compile("[\xad\u200c-\u200f\u2060\ufe00-\ufe0f]")

CLOSERS = "\"'”’»)]」』）"
STOPS = tuple(".?!…。？！｡؟।")
UNSPACED_PIECE = re.compile(rf"\s*\S+?(?:(?<=[。？！｡、，])[。？！{re.escape(CLOSERS)}]*|(?!\S))")
SPACED_PIECE = re.compile(r"\s*\S+")
# Titles, initials other than "I", and dotted letters such as "e.g."
ABBREVIATION = re.compile(r"\W?(?:(?i:mrs?|ms|dra?|prof|sra?|srta|st|vs|mme)\.|[A-HJ-Z]\.|(?:[^\W\d]\.){2,})")


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.spaced = code not in UNSPACED
        """Whether it is written with spaces between words."""
        self._counted: Callable[[str], list[str]] = str.split if self.spaced else self.words
        self._stemmer_lock = threading.Lock()

    def __repr__(self) -> str:
        return f"language({self.code!r})"

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return language, (self.code,)

    def count_words(self, text: str) -> int:
        return len(self._counted(text))

    def word_counts(self, texts: Iterable[str]) -> list[int]:
        return list(map(len, map(self._counted, texts)))

    def words(self, text: str) -> list[str]:
        """Case-folded and without punctuation, which splits a word: "Anna's" is "anna" and "s"."""
        return self._spread(text).split()

    def joined_words(self, text: str) -> str:
        """`words` with a space between each two. It is several times quicker, since it makes no list."""
        text = self._spread(text)
        while "  " in text:
            text = text.replace("  ", " ")
        return text.strip()

    def stem(self, word: str) -> str:
        """The Snowball stem of one of `words`, or the word itself in a language that has no stemmer."""
        if self._stemmer is None:
            return word
        with self._stemmer_lock:
            return str(self._stemmer.stemWord(word))

    def is_stop_word(self, word: str) -> bool:
        return word.casefold() in self._stop_words

    def pieces(self, text: str) -> list[str]:
        """The parts between which a sentence can end, each with the space before it."""
        return (SPACED_PIECE if self.spaced else UNSPACED_PIECE).findall(text.rstrip())

    def ends_sentence(self, piece: str, following: str = "") -> bool:
        """Speech recognisers often leave out capitals, so only a doubtful stop needs one after it."""
        piece = piece.strip()
        bare = piece.rstrip(CLOSERS)
        if not bare.endswith(STOPS) or ABBREVIATION.fullmatch(bare):
            return False
        doubtful = bare != piece or bare.endswith(("...", "…", "etc."))
        return not (doubtful and following.lstrip()[:1].islower())

    def sentences(self, text: str) -> list[str]:
        sentences = []
        for line in text.splitlines():
            pieces, first = self.pieces(line), 0
            for after, piece in enumerate(pieces, 1):
                if after == len(pieces) or self.ends_sentence(piece, pieces[after]):
                    sentences.append("".join(pieces[first:after]).strip())
                    first = after
        return sentences

    def join(self, pieces: Iterable[str]) -> str:
        """Joins words or sentences. A language without spaces keeps them only between Latin ones."""
        kept = [piece for piece in map(str.strip, pieces) if piece]
        if self.spaced:
            return " ".join(kept)
        return "".join(
            f" {piece}" if at and (kept[at - 1][-1] + piece[0]).isascii() else piece
            for at, piece in enumerate(kept)
        )

    def _spread(self, text: str) -> str:
        """Its words, and nothing else but one or more plain spaces between them."""
        if not text.isascii():
            text = NON_ASCII.sub(lambda run: _fold(run[0]), unicodedata.normalize("NFKC", text))
        text = text.encode().translate(ASCII_FOLDING).decode()
        if self.spaced:
            return text
        from icu4py.breakers import WordBreaker

        return " ".join(WordBreaker(text, self.code))

    @cached_property
    def _stemmer(self) -> "Stemmer.Stemmer | None":
        try:
            return Stemmer.Stemmer("no" if self.code in ("nb", "nn") else self.code)
        except KeyError:
            return None

    @cached_property
    def _stop_words(self) -> frozenset[str]:
        return frozenset(word.casefold() for word in stop_words(self.code))


@lru_cache(maxsize=1024)
def language(code: str) -> Language:
    """Takes a code, with or without a region ("en", "pt_BR", "spa"), or an English name ("japanese")."""
    wanted = code.strip().lower()
    found = _codes().get(wanted) or _codes().get(re.split("[-_]", wanted)[0])
    if found is None:
        raise Refused(f"“{code[:40]}” is not a language. Give a code such as en, es or ja.", field="language")
    return _language(found)


_language = cache(Language)


@cache
def _codes() -> dict[str, str]:
    from babel.core import Locale, get_global

    names = {
        code: name.lower()
        for code, name in Locale("en").languages.items()
        if code.isalpha() and code not in ("und", "mul", "zxx")
    }
    aliases = {old: new.split("_")[0] for old, new in get_global("language_aliases").items()}
    return (
        {name: code for code, name in names.items()}
        | WHISPER_NAMES
        | {old: new for old, new in aliases.items() if new in names}
        | {code: code for code in names}
    )


def _fold(run: str) -> str:
    if run.isalnum():
        return run.casefold()
    # Marks are part of a word: Hindi and Thai write vowels with them.
    letters = INVISIBLE.sub("", run).casefold()
    return "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in letters)
