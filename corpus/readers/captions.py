"""WebVTT and SRT: speakers, word times, and captions that repeat themselves."""

import html
import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from corpus.readers.cues import TIMING, Cue, read_cues, seconds
from corpus.readers.draft import Draft, DraftUtterance, DraftWord
from corpus.readers.source import Source
from corpus.readers.speakers import named_speakers, without_speaker

# Only the tags that these formats have, so that "<inaudible>" and "a < b" stay.
STYLING = re.compile(
    r"<rt>[^<]{0,200}|</?(?:[bciu](?:\.[^<>\s]{0,200})?|(?:font|lang|ruby|rt|span|v)(?:[\s.][^<>]{0,200})?)>"
    r"|\{\\[^{}]{0,200}\}|[\u200b\u200e\u200f\u202a-\u202e]",
    re.IGNORECASE,
)
VOICE = re.compile(r"<v(?:\.[^<>\s]{0,200})?\s([^<>]{0,200})>")
STAMP = re.compile(r"<(\d[\d:.]{4,14})>")
LINE_BREAK = re.compile(r"<br ?/?>|\\N(?![a-z])")
ENTITY = re.compile(r"&#?\w{1,30};")
SPACES = re.compile(r"[^\S\n]+")
STATED_LANGUAGE = re.compile(r"^Language: *(\S+)", re.MULTILINE)
TEAMS_CUE = re.compile(r"\A\s*(?:WEBVTT\s+)?\d:\d:\d\d?\.\d+ --> ")
TOUCHING_SECONDS = 0.25


def recognises(source: Source) -> bool:
    opening = source.text[:20_000].lstrip()
    # Times in brackets, with the words after them, are what Whisper prints: a typed transcript.
    lines = (line for line in map(str.strip, opening.split("\n")) if not line.startswith("["))
    return opening.startswith("WEBVTT") or any("-->" in line and TIMING.match(line) for line in lines)


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    text = _from_teams(source.text) if TEAMS_CUE.search(source.text[:2000]) else source.text
    cues = _without_rolling(_without_highlighting([cue for cue in read_cues(text) if _shown(cue)]))
    stated = STATED_LANGUAGE.search(source.text[:1000].partition("-->")[0])
    yield None, Draft(language=stated[1] if stated else None, utterances=list(_fragments(cues)))


def cue_fragments(cues: list[Cue]) -> list[DraftUtterance]:
    """For other caption formats, whose speakers and word times are written as WebVTT would have them."""
    for cue in cues:
        cue.lines = [line for line in cue.lines if line.strip()]
    return list(_fragments([cue for cue in cues if _shown(cue)]))


def _from_teams(text: str) -> str:
    """Teams' older files write 50 ms as ".50". Those that are not WebVTT give the name a line of its own."""
    text = re.sub(r"(?m)^\d+:\d+:\S+ --> \S+", lambda times: re.sub(r"\.(\d\d?)\b", _padded, times[0]), text)
    if text.lstrip().startswith("WEBVTT"):
        return text
    return re.sub(r"(?m)^(\S+ --> \S+ *\n)(.{1,100})\n(?!\S+ --> )(?=.)", r"\1<v \2>", text)


def _padded(fraction: re.Match[str]) -> str:
    return f".{fraction[1]:0>3}"


def _plain(line: str) -> str:
    bare = STAMP.sub("", STYLING.sub("", LINE_BREAK.sub("\n", line)))
    return unicodedata.normalize(
        "NFC", SPACES.sub(" ", ENTITY.sub(lambda entity: html.unescape(entity[0]), bare))
    )


def _shown(cue: Cue) -> list[str]:
    return [shown for line in cue.lines if (shown := " ".join(_plain(line).split()))]


def _without_highlighting(cues: list[Cue]) -> list[Cue]:
    """Whisper's --highlight_words repeats a caption for each word, underlining that one."""
    kept = cues[:1]
    for previous, cue in pairwise(cues):
        underlined = any("<u>" in line for line in (*previous.lines, *cue.lines))
        if (
            underlined
            and previous.lines != cue.lines
            and _touch(previous, cue)
            and _shown(previous) == _shown(cue)
        ):
            kept[-1].end = cue.end
        else:
            kept.append(cue)
    return kept


def _without_rolling(cues: list[Cue]) -> list[Cue]:
    """Rolling captions show each line again above the next. Elsewhere, a repeat was said twice."""
    for cue in cues:
        cue.lines = [line for line in cue.lines if _plain(line).strip() or VOICE.search(line)]
    repeats = [0, *(_repeated_lines(previous, cue) for previous, cue in pairwise(cues))][: len(cues)]
    scrolls = any(0 < count < len(cue.lines) for cue, count in zip(cues, repeats, strict=True))
    has_word_times = any(STAMP.search(line) for cue in cues for line in cue.lines)
    if not has_word_times and not (scrolls and 3 * sum(map(bool, repeats)) >= len(cues)):
        return cues
    return [
        Cue(cue.start, cue.end, cue.lines[count:])
        for cue, count in zip(cues, repeats, strict=True)
        if cue.lines[count:]
    ]


def _repeated_lines(previous: Cue, cue: Cue) -> int:
    if not _touch(previous, cue):
        return 0
    before, shown = _shown(previous), _shown(cue)
    # Captions roll over four rows at most. A cue that can add a line is taken to add one.
    for count in (*range(min(len(shown) - 1, 3), 0, -1), len(shown)):
        if before[-count:] == shown[:count] and not any(map(STAMP.search, cue.lines[:count])):
            return count
    return 0


def _touch(previous: Cue, cue: Cue) -> bool:
    return cue.start - previous.end <= TOUCHING_SECONDS


def _fragments(cues: list[Cue]) -> Iterator[DraftUtterance]:
    has_voices = any(VOICE.search(line) for cue in cues for line in cue.lines)
    speakers = set() if has_voices else named_speakers([_shown(cue) for cue in cues])
    named = ""
    for cue in cues:
        # A name in the text holds until the next one. A voice tag holds for its own cue only.
        before_voice, *voiced = VOICE.split("\n".join(cue.lines))
        turns: list[tuple[str, list[str]]] = [(named, [])]
        for line in _plain(before_voice).split("\n"):
            speaker, rest = without_speaker(line.strip(), speakers)
            if speaker:
                named = speaker
                turns.append((named, []))
            turns[-1][1].append(rest)
        turns += [
            (_plain(name).strip(), [_plain(said)])
            for name, said in zip(voiced[::2], voiced[1::2], strict=True)
        ]
        spoken = [(speaker, text) for speaker, lines in turns if (text := "\n".join(lines).strip())]
        for speaker, text in spoken:
            words = _words(cue, text) if len(spoken) == 1 else None
            yield DraftUtterance(start=cue.start, end=cue.end, speaker=speaker, text=text, words=words)


def _words(cue: Cue, text: str) -> list[DraftWord] | None:
    """A time inside a cue starts the words after it."""
    parts = STAMP.split("\n".join(cue.lines))
    if len(parts) == 1:
        return None
    edges = pairwise([cue.start, *map(seconds, parts[1::2]), cue.end])
    words = []
    for part, (start, end) in zip(parts[::2], edges, strict=True):
        if timed := [DraftWord(word) for word in _plain(part).split()]:
            timed[0].start, timed[-1].end = start, end
            words += timed
    # A speaker's name is not among the words that were said.
    surplus = sum(len(word.text) for word in words) - len("".join(text.split()))
    first = 0
    while surplus > 0:
        surplus -= len(words[first].text)
        first += 1
    return words[first:]
