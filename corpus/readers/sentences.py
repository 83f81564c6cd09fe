"""Cuts captions and recognisers' segments into sentences, losing, adding and reordering no word."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from msgspec import Struct

from corpus.readers.faults import MAX_WORDS, Fault
from corpus.text.language import Language
from corpus.transcript import Utterance, Word

FEWEST_WORDS = 6
"""A cut that only length calls for leaves at least this many on either side."""
SOUND = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|♪[^♪]*♪?")
NEW_TURN = re.compile(r"\s*>>|\s*\n[-–—]")


class Cutting(Struct, frozen=True):
    pause_ms: int
    most_words: int


PUNCTUATED = Cutting(pause_ms=2000, most_words=60)
UNPUNCTUATED = Cutting(pause_ms=700, most_words=30)


class Piece(Struct, gc=False):
    """A word, or a phrase of a language without spaces. Its text opens with the space before it."""

    text: str
    start_ms: int
    end_ms: int
    fragment: Utterance
    word: Word | None = None
    """Its own times, where the source has them."""


def into_sentences(fragments: Sequence[Utterance], language: Language) -> list[Utterance]:
    fragments = _spoken(fragments)
    pieces = [piece for fragment in fragments for piece in _pieces(fragment, language)]
    stops = sum(language.ends_sentence(piece.text) for piece in pieces)
    punctuated = stops * PUNCTUATED.most_words >= sum(fragment.word_count for fragment in fragments)
    cutting = PUNCTUATED if punctuated else UNPUNCTUATED
    runs = (
        run
        for sentence in _sentences(pieces, language, cutting)
        for run in _shortened(sentence, language, cutting)
    )
    return [_utterance(index, run, language, cutting) for index, run in enumerate(runs)]


def as_cut(fragments: Sequence[Utterance], language: Language) -> list[Utterance]:
    """The source's own cuts, with their text and word times tidied as a sentence's are."""
    return [
        _utterance(index, _pieces(fragment, language), language, PUNCTUATED)
        for index, fragment in enumerate(_spoken(fragments))
    ]


def _spoken(fragments: Sequence[Utterance]) -> list[Utterance]:
    spoken = [fragment for fragment in fragments if fragment.text.strip()]
    if sum(fragment.word_count for fragment in spoken) > MAX_WORDS:
        raise Fault(f"the recording has more than the limit of {MAX_WORDS:,} words")
    _end_at_next_caption(spoken)
    return spoken


def _end_at_next_caption(fragments: Sequence[Utterance]) -> None:
    """Where most captions stay on screen beside the next, their ends are not when the speech ended."""
    lingering = [
        (shown, following)
        for shown, following in pairwise(fragments)
        if shown.speaker == following.speaker
        and shown.start_ms < following.start_ms < shown.end_ms <= following.end_ms
    ]
    if 2 * len(lingering) > len(fragments):
        for shown, following in lingering:
            shown.end_ms = following.start_ms
            for word in shown.words:
                word.end_ms = max(word.start_ms, min(word.end_ms, shown.end_ms))


def _pieces(fragment: Utterance, language: Language) -> list[Piece]:
    text = "\n" + fragment.text.strip()
    pieces = _timed_pieces(text, fragment, language)
    if pieces:
        pieces[0].start_ms, pieces[-1].end_ms = fragment.start_ms, fragment.end_ms
        return pieces
    texts = language.pieces(text)
    length_ms = fragment.end_ms - fragment.start_ms
    edges = [fragment.start_ms + length_ms * at // len(text) for at in accumulate(map(len, texts), initial=0)]
    return [Piece(piece, *span, fragment) for piece, span in zip(texts, pairwise(edges), strict=True)]


def _timed_pieces(text: str, fragment: Utterance, language: Language) -> list[Piece]:
    """Lays the word times over the text. The text is the truth: times that do not fit it are dropped."""
    words = [word for word in fragment.words if word.text.strip()]
    letters = [len("".join(word.text.split())) for word in words]
    places = [at + 1 for at, letter in enumerate(text) if not letter.isspace()] if words else []
    if words and "".join("".join(word.text for word in words).split()) == "".join(text.split()):
        texts = [text[a:b] for a, b in pairwise([0, *(places[count - 1] for count in accumulate(letters))])]
    elif not words or len(texts := language.pieces(text)) != len(words):
        return []
    spans: list[tuple[list[str], int, int]] = []
    for part, word in zip(texts, words, strict=True):
        # Parts of a word become one, and so do a word and its punctuation.
        if spans and not part[0].isspace() and (language.spaced or not part[0].isalnum()):
            parts, start_ms, end_ms = spans.pop()
            parts.append(part)
            spans.append((parts, start_ms, max(end_ms, word.end_ms)))
        else:
            spans.append(([part], word.start_ms, word.end_ms))
    return [
        Piece("".join(parts), start_ms, end_ms, fragment, Word(start_ms, end_ms, "".join(parts).strip()))
        for parts, start_ms, end_ms in spans
    ]


def _sentences(pieces: list[Piece], language: Language, cutting: Cutting) -> Iterator[list[Piece]]:
    first = 0
    for at, (piece, following) in enumerate(pairwise(pieces), 1):
        at_edge = piece.fragment is not following.fragment
        if (at_edge and _stand_apart(piece.fragment, following.fragment)) or NEW_TURN.match(following.text):
            cut = True
        elif language.ends_sentence(piece.text, following.text):
            opened_here = pieces[first].fragment is following.fragment and (
                first == 0 or pieces[first - 1].fragment is not following.fragment
            )
            cut = not (opened_here and _is_whole(following.fragment, language))
        else:
            silence_ms = (
                following.start_ms - piece.end_ms if cutting is PUNCTUATED else _pause(piece, following)
            )
            cut = silence_ms >= cutting.pause_ms
        if cut:
            yield pieces[first:at]
            first = at
    if pieces:
        yield pieces[first:]


def _stand_apart(fragment: Utterance, following: Utterance) -> bool:
    return (
        fragment.speaker != following.speaker
        or fragment.estimated != following.estimated
        or following.start_ms < fragment.start_ms
        or any(SOUND.fullmatch(each.text.strip()) for each in (fragment, following))
    )


def _is_whole(fragment: Utterance, language: Language) -> bool:
    """A short caption of whole sentences keeps its true times, where a cut would have to guess some."""
    return (
        not fragment.words
        and fragment.word_count <= UNPUNCTUATED.most_words
        and len(fragment.text) <= 20 * UNPUNCTUATED.most_words
        and language.ends_sentence(fragment.text.rsplit(maxsplit=1)[-1])
    )


def _pause(piece: Piece, following: Piece) -> int:
    """Word times often run on through the silence after a word, so only the time to say it is counted."""
    said_by = min(piece.end_ms, piece.start_ms + 300 + 80 * len(piece.text)) if piece.word else piece.end_ms
    return max(0, following.start_ms - said_by)


def _shortened(sentence: list[Piece], language: Language, cutting: Cutting) -> Iterator[list[Piece]]:
    """Cuts a run that is too long at its longest pauses. A comma or a caption's edge is a short one."""

    def gap(at: int) -> tuple[int, int]:
        piece, following = sentence[at - 1], sentence[at]
        comma, edge = piece.text.endswith(tuple(",;:、，")), piece.fragment is not following.fragment
        return _pause(piece, following) + 300 * comma + 100 * edge, at

    # A word of a language without spaces has about two characters.
    sizes = (1 if language.spaced else len(piece.text.strip()) / 2 for piece in sentence)
    words_before = list(accumulate(sizes, initial=0.0))
    first = 0
    while words_before[-1] - words_before[first] > cutting.most_words and first + 1 < len(sentence):
        places = [
            at
            for at in range(first + 1, min(len(sentence), first + 2 * cutting.most_words))
            if FEWEST_WORDS <= words_before[at] - words_before[first] <= cutting.most_words
            and words_before[-1] - words_before[at] >= FEWEST_WORDS
        ]
        cut = max(places, key=gap, default=first + 1)
        yield sentence[first:cut]
        first = cut
    yield sentence[first:]


def _utterance(index: int, run: list[Piece], language: Language, cutting: Cutting) -> Utterance:
    lines = [" ".join(line.split()) for line in "".join(piece.text for piece in run).split("\n")]
    # Without punctuation, a line break is the only mark between phrases, so every language keeps a space.
    text = language.join(lines) if cutting is PUNCTUATED else " ".join(filter(None, lines))
    words = [piece.word or Word(piece.start_ms, piece.end_ms, piece.text.strip()) for piece in run]
    return Utterance(
        index=index,
        start_ms=min(piece.start_ms for piece in run),
        end_ms=max(max(piece.start_ms, piece.end_ms) for piece in run),
        text=text,
        word_count=language.count_words(text),
        speaker=run[0].fragment.speaker.strip(),
        words=tuple(words) if any(piece.word for piece in run) else (),
        estimated=run[0].fragment.estimated,
    )
