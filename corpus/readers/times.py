"""Gives every utterance and word a start and an end, in whole milliseconds."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from corpus.readers.draft import DraftUtterance, DraftWord, as_text
from corpus.readers.faults import MAX_HOURS, MAX_SECONDS, Fault
from corpus.text.language import Language
from corpus.transcript import Utterance, Word

MS_PER_WORD = 400
"""150 words a minute."""
UNKNOWN = -1


def milliseconds(seconds: float | None) -> int:
    """A time that is absent, negative or NaN is `UNKNOWN`."""
    if seconds is None or not seconds >= 0:
        return UNKNOWN
    if seconds > MAX_SECONDS:
        raise Fault(f"a time of {seconds:,.10g} seconds is past the limit of {MAX_HOURS} hours")
    return int(seconds * 1000.0 + 0.5)


def end_at_next_start(turns: Sequence[DraftUtterance]) -> None:
    """Where a format stamps only the start of each turn, a turn lasts until the next one."""
    for turn, following in pairwise(turns):
        if turn.end is None and turn.start is not None and (following.start or 0) > turn.start:
            turn.end = following.start


def timed_utterances(drafts: Sequence[DraftUtterance], language: Language) -> list[Utterance]:
    counts = language.word_counts([draft.text for draft in drafts])
    utterances = []
    untimed = False
    # This loop is most of the time that a bundle takes, so the usual case makes no call that it can avoid.
    for index, draft in enumerate(drafts):
        start, end, speaker = draft.start, draft.end, draft.speaker
        if start is not None and end is not None and 0.0 <= start <= end <= MAX_SECONDS:
            start, end, estimated = int(start * 1000.0 + 0.5), int(end * 1000.0 + 0.5), bool(draft.estimated)
        else:
            has_times = start is not None or end is not None or draft.words
            start, end = _span_of_words(draft) if has_times else (UNKNOWN, UNKNOWN)
            estimated = start < 0 or end < 0 or bool(draft.estimated)
            untimed = True
        if not isinstance(speaker, str):
            speaker = "" if speaker is None else as_text(speaker)
        utterances.append(Utterance(index, start, end, draft.text, counts[index], speaker, (), estimated))
    if untimed:
        _fill(utterances, [count or 1 for count in counts])
    for utterance, draft in zip(utterances, drafts, strict=True):
        if draft.words:
            utterance.words = _timed_words(draft.words, utterance)
    return utterances


def _span(timed: DraftUtterance | DraftWord) -> tuple[int, int]:
    start, end = milliseconds(timed.start), milliseconds(timed.end)
    return start, end if end >= start else UNKNOWN


def _span_of_words(draft: DraftUtterance) -> tuple[int, int]:
    """Its own times, with its first and last word standing in for those that it lacks."""
    start, end = _span(draft)
    if draft.words:
        if start == UNKNOWN:
            start = _span(draft.words[0])[0]
        if end == UNKNOWN:
            end = _span(draft.words[-1])[1]
    return start, end if end >= start else UNKNOWN


def _timed_words(drafts: Sequence[DraftWord], utterance: Utterance) -> tuple[Word, ...]:
    words = [Word(*_span(draft), draft.text) for draft in drafts]
    unknown = sum((word.start_ms, word.end_ms).count(UNKNOWN) for word in words)
    if unknown == 2 * len(words):
        return ()
    if unknown:
        opening, closing = (Word(edge, edge, "") for edge in (utterance.start_ms, utterance.end_ms))
        _fill([opening, *words, closing], [1] * (len(words) + 2))
    return tuple(words)


def _fill(spans: Sequence[Utterance | Word], word_counts: Sequence[int]) -> None:
    """Shares the time between known edges by word count. Past the outermost ones, speech keeps its pace."""
    edges = [edge for span in spans for edge in (span.start_ms, span.end_ms)]
    paced = list(accumulate(step for count in word_counts for step in (0, count * MS_PER_WORD)))
    last = len(edges) - 1
    known = [at for at, edge in enumerate(edges) if edge != UNKNOWN]
    if edges[0] == UNKNOWN:
        edges[0] = max(0, edges[known[0]] - paced[known[0]]) if known else 0
        known.insert(0, 0)
    if edges[last] == UNKNOWN:
        edges[last] = edges[known[-1]] + paced[last] - paced[known[-1]]
        known.append(last)
    for before, after in pairwise(known):
        room, needed = edges[after] - edges[before], paced[after] - paced[before]
        for at in range(before + 1, after):
            if room >= 0:
                edges[at] = edges[before] + room * (paced[at] - paced[before]) // needed
            elif at % 2:  # The neighbours overlap, so an end follows its own start at the usual pace.
                edges[at] = edges[at - 1] + paced[at] - paced[at - 1]
            else:
                edges[at] = edges[after]
    for span, start, end in zip(spans, edges[::2], edges[1::2], strict=True):
        span.start_ms, span.end_ms = start, end
