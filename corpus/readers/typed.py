"""Transcripts in plain text or Word, as people type them and as Otter, Teams and Zoom save them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from corpus.readers.draft import Draft, DraftUtterance
from corpus.readers.source import Source
from corpus.readers.speakers import looks_like_a_name, unify_spellings
from corpus.readers.times import end_at_next_start
from corpus.text.language import CLOSERS, STOPS

CLOCK = r"\d{1,3}:[0-5]\d(?::[0-5]\d)?(?:[.,]\d{1,3})?(?: ?[AaPp][Mm]\b)?"
TIME = rf"[\[(#]?(?P<start>{CLOCK})(?:(?: ?(?:-->|[-–]) ?|\t)(?P<end>{CLOCK}))?[\])#]?"
NAME = r"(?P<name>[^\W\d_][^:：\t\[\]?!。\"“]{0,59}?)"
COLON = r"(?:\*\*)? ?(?::(?:\*\*)?(?=\s|$|[^\W\d])|：)"
BARE_TIME = re.compile(rf"{TIME}(?:[\s:–-]{{1,9}}|$)")
# How a turn opens. Each says whether its layout alone shows that the name is a speaker's.
OPENINGS = [
    (re.compile(pattern), certain)
    for pattern, certain in (
        (rf"\[(?P<name>[^\W\d_][^\[\]]{{0,59}})\] {{1,3}}{TIME}:?(?:\s|$)", True),
        (rf"{TIME}[\s:–-]{{1,9}}\[(?P<name>[^\[\]]{{1,60}})\]:", True),
        (rf"{TIME}[\s:–-]{{0,9}}(?:\*\*)?{NAME}(?:{COLON}|\t)", False),
        (BARE_TIME.pattern, False),
        (rf"{NAME}(?:\s{{2,40}}|\t){TIME}$", True),
        (rf"(?:\*\*)?{NAME}\s{{0,9}}(?=[\[(]){TIME}(?:{COLON}|$)", False),
        (rf"(?:\*\*)?{NAME}{COLON}\s{{0,9}}(?=[\[(]|{CLOCK}$){TIME}", False),
        (rf"{NAME}(?:(?: [-–|•])?\s{{1,40}}(?={CLOCK}:?$)|\s{{2,40}}|\t){TIME}:?(?:\s|$|(?=[^\W\d]))", False),
        (r"\[(?P<name>[^\[\]]{1,60})\]:", True),
        (rf"(?:\*\*)?{NAME}{COLON}(?!//)", False),
    )
]
FRONT_MATTER = re.compile(
    r"(?:(?:meeting|interview|recording|audio|start|end|summary) )?"
    r"(?:title|date|time|duration|length|location|place|subject|topic|project|file(?: ?name)?|keywords|agenda"
    r"|language|transcri\w+(?: by)?|recorded(?: on| by)?|meeting|summary|notes?|título|fecha|lugar|duración"
    r"|(?:episode|interview|lecture|part|session|transcript)(?: #?\d+)?|.*[ ,/](?:19|20)\d\d\b.*"
    r"|(?P<people>speakers|participants|attendees|present|participantes))",
    re.IGNORECASE,
)
NOTICE = re.compile(r"Transcribed by https://otter\.ai|.{0,80}\b(?:started|stopped) transcription")
LATEST_OFFSET_HOURS = 5
"""A transcript whose first time is later than this gives the time of day."""
DAY = 24 * 3600


class Opening(Struct, gc=False):
    name: str
    start: str
    end: str
    certain: bool
    rest: str


def recognises(source: Source) -> bool:
    lines = _lines(source.text[:100_000])
    turns = _turns(lines)
    if not turns:
        return False
    first = min(turns)
    said = sum(map(bool, lines[first:]))
    names = Counter(turn.name for turn in turns.values())
    # A README or a licence has a few lines with a colon too, among many without.
    recurring = names.most_common(1)[0][1] > 1 and 30 * len(turns) >= said
    timed = sum(bool(turn.name and turn.start) for turn in turns.values())
    return recurring or timed > 1 or (2 * len(turns) >= said and (len(turns) > 1 or not any(lines[:first])))


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    lines = _lines(source.text)
    turns = _turns(lines)
    first = min(turns, default=0)
    passages: list[tuple[Opening, list[str]]] = []
    for at, line in enumerate(lines[first:], first):
        if turn := turns.get(at):
            # A time on a line of its own belongs to the name beside it.
            if passages and not any(passages[-1][1]) and not (turn.name and passages[-1][0].name):
                before = passages.pop()[0]
                turn.name, turn.start, turn.end = (
                    turn.name or before.name,
                    turn.start or before.start,
                    turn.end or before.end,
                )
            passages.append((turn, [turn.rest]))
        elif passages:
            passages[-1][1].append(line)
        else:
            passages.append((Opening("", "", "", False, ""), [line]))
    fragments = []
    speaker = ""
    for turn, said in passages:
        speaker = turn.name or speaker
        text = "\n".join(filter(None, said))
        fragments.append(
            DraftUtterance(start=_seconds(turn.start), end=_seconds(turn.end), speaker=speaker, text=text)
        )
    _count_from_first(fragments, zoom=lines[first].startswith("[") and not lines[first][1:2].isdigit())
    end_at_next_start(fragments)
    unify_spellings(fragments)
    yield None, Draft(description="\n".join(filter(None, lines[:first])), utterances=fragments)


def _lines(text: str) -> list[str]:
    lines = (line.strip() for line in text.replace("\xa0", " ").replace("\u200b", "").split("\n"))
    return ["" if NOTICE.fullmatch(line) else line for line in lines]


def _turns(lines: Sequence[str]) -> dict[int, Opening]:
    """The lines that open a turn, by position."""
    openings = {at: opening for at, line in enumerate(lines) if (opening := _opening(line))}
    _take_names_after_times(openings, lines)
    _drop_front_matter(openings, lines)
    counts = Counter(opening.name for opening in openings.values() if opening.name)
    timed = {opening.name for opening in openings.values() if opening.start and opening.name}
    mostly_timed = 2 * sum(bool(each.start and each.name) for each in openings.values()) > counts.total()
    turns: dict[int, Opening] = {}
    for at, opening in openings.items():
        name, count = opening.name, counts[opening.name]
        after_sentence = (
            at == 0 or not lines[at - 1] or lines[at - 1].rstrip(CLOSERS).endswith(STOPS) or at - 1 in turns
        )
        likely = bool(name) and looks_like_a_name(name)
        if opening.certain or not name or (count > 1 and (likely or 10 * count >= counts.total())):
            is_speaker = True
        elif opening.start:
            is_speaker = likely
        else:
            is_speaker = name in timed or (likely and not mostly_timed and (after_sentence or not turns))
        if is_speaker:
            turns[at] = opening
        elif bare := BARE_TIME.match(lines[at]):
            turns[at] = Opening("", opening.start, opening.end, False, lines[at][bare.end() :])
    return turns


def _opening(line: str) -> Opening | None:
    if ":" not in line and "：" not in line:
        return None
    for pattern, certain in OPENINGS:
        if found := pattern.match(line):
            parts = found.groupdict("")
            name = " ".join(parts.get("name", "").split())
            return Opening(
                name, parts.get("start", ""), parts.get("end", ""), certain, line[found.end() :].strip()
            )
    return None


def _take_names_after_times(openings: dict[int, Opening], lines: Sequence[str]) -> None:
    """Word's own transcripts have "00:00:03 Ana", with her words below. Elsewhere, words follow the time."""
    bare = {at: opening for at, opening in openings.items() if not opening.name}
    named = [
        opening
        for at, opening in bare.items()
        if opening.rest and looks_like_a_name(opening.rest[:100]) and not opening.rest.endswith(STOPS)
        if at + 1 < len(lines) and lines[at + 1] and at + 1 not in bare
    ]
    for opening in named if 2 * len(named) > len(bare) else ():
        opening.name, opening.rest, opening.certain = opening.rest, "", True


def _drop_front_matter(openings: dict[int, Opening], lines: Sequence[str]) -> None:
    """A title, a date and a list of speakers can look like turns."""
    counts = Counter(opening.name for opening in openings.values())
    places = list(openings)[:40]
    body = doubtful = 0
    for number, (at, until) in enumerate(pairwise([*places, len(lines)])):
        opening = openings[at]
        start = _seconds(opening.start)
        following = next(
            (_seconds(openings[p].start) for p in places[number + 1 :] if openings[p].start), None
        )
        is_speech = len(opening.rest) > 100 or any(line.endswith(STOPS) for line in lines[at:until])
        # "Weekly sync 10:00" is later than the turn below it, though not by a passing midnight.
        is_title = start and following is not None and following < start < DAY - 3600 and not is_speech
        if field := FRONT_MATTER.fullmatch(opening.name):
            body = max(body, _end_of_list(lines, at) if field["people"] and not opening.rest else at + 1)
        elif is_title and opening.name and counts[opening.name] == 1:
            body = max(body, at + 1)
        elif at >= body:
            # "Interviewer: Ana" may stand above the date.
            doubtful += 1
            if is_speech or opening.start or doubtful > 3:
                break
    for at in places:
        if at < body:
            del openings[at]


def _end_of_list(lines: Sequence[str], heading: int) -> int:
    for at, line in enumerate(lines[heading + 1 : heading + 30], heading + 1):
        if not line or line.endswith(STOPS) or len(line.split()) > 8 or re.search(CLOCK, line):
            return at
    return heading + 1


def _seconds(clock: str) -> float | None:
    if not clock:
        return None
    half_day = clock[-2:].upper() if clock[-1].isalpha() else ""
    parts = [float(part) for part in clock.rstrip("AaPpMm ").replace(",", ".").split(":")]
    if half_day:
        parts = [parts[0] % 12 + 12 * (half_day == "PM"), *parts[1:], 0][:3]
    return sum(part * 60.0**place for place, part in enumerate(reversed(parts)))


def _count_from_first(fragments: Sequence[DraftUtterance], *, zoom: bool) -> None:
    """Times of day become times since the first turn, through midnight too."""
    origin = next((fragment.start for fragment in fragments if fragment.start is not None), 0)
    if origin < (600 if zoom else LATEST_OFFSET_HOURS * 3600):
        return

    def since(time: float | None) -> float | None:
        return None if time is None else max(0, (time - origin + 3600) % DAY - 3600)

    for fragment in fragments:
        fragment.start, fragment.end = since(fragment.start), since(fragment.end)
