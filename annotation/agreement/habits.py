"""What one summary label shows of how it was made. It is stored with the label, for the dashboard's flags."""

from collections.abc import Collection, Iterator, Sequence
from math import comb
from zlib import crc32

from msgspec import Struct

from corpus.text.language import Language
from corpus.transcript import Utterance

# Shorter runs of the speakers' words turn up in any honest abstract.
COPIED_RUN = 5
# Longer than a stock opening such as "In this clip the speakers talk about".
REUSED_RUN = 12
KEPT_RUNS = 3


class Habits(Struct, array_like=True, gc=False, frozen=True):
    copied_share: float = 0
    """Of the abstract's words, those in a run that the clip also has."""
    run_hashes: tuple[int, ...] = ()
    """The smallest hashes of the abstract's long runs. Two abstracts that differ little share one."""
    first_lines: bool = False


def habits(picks: Collection[int], abstract: str, clip: Sequence[Utterance], language: Language) -> Habits:
    places = [place for place, utterance in enumerate(clip) if utterance.index in picks]
    first_lines = _are_first_lines(places, len(clip))
    if not (written := language.words(abstract)):
        return Habits(first_lines=first_lines)
    spoken = language.words(" ".join([utterance.text for utterance in clip]))
    runs = list(_runs(written, COPIED_RUN))
    shared = set(runs).intersection(_runs(spoken, COPIED_RUN))
    copied = {
        place for start, run in enumerate(runs) if run in shared for place in range(start, start + COPIED_RUN)
    }
    hashes = {crc32(" ".join(run).encode()) for run in _runs(written, min(REUSED_RUN, len(written)))}
    return Habits(round(len(copied) / len(written), 2), tuple(sorted(hashes)[:KEPT_RUNS]), first_lines)


def copied_lines(abstract: str, clip: Sequence[Utterance], language: Language) -> list[int]:
    """The places in the clip of the utterances that an abstract has a run of words from."""
    written = set(_runs(language.words(abstract), COPIED_RUN))
    spoken = [(place, word) for place, each in enumerate(clip) for word in language.words(each.text)]
    runs = enumerate(_runs([word for _, word in spoken], COPIED_RUN))
    return sorted(
        {place for start, run in runs if run in written for place, _ in spoken[start : start + COPIED_RUN]}
    )


def _are_first_lines(places: list[int], lines: int) -> bool:
    """All in the clip's first third, and so early that chance would do it one time in ten at most."""
    if not places:
        return False
    reach = places[-1] + 1
    return 3 * reach <= lines and 10 * comb(reach, len(places)) <= comb(lines, len(places))


def _runs(words: list[str], length: int) -> Iterator[tuple[str, ...]]:
    return zip(*(words[start:] for start in range(length)), strict=False)
