"""The cues of a WebVTT or SRT file. The two share one grammar, since people's files mix them."""

import re

from msgspec import Struct

from corpus.readers.faults import MAX_HOURS, MAX_SECONDS, Fault, shortened

CLOCK = re.compile(r"(?:(\d{1,6}):)?([0-5]?\d):([0-5]?\d)(?:[.,](\d{1,9}))?")
# Loose on purpose: a line that was meant to give times must be read or refused, never taken for speech.
TIMING = re.compile(
    r"-?\d+:\d\S*?\s*-->|-->\s*\d+:\d|\S{1,20}\s*-->\s*\d+:\d|\d+:\d\d:\d\d[.,]\d+[^\w]{1,8}\d+:\d\d"
    r"|\d+:\d\d[.,]\d{3}[^\w]{1,8}\d+:\d\d"
)
NOT_A_CUE = re.compile(r"WEBVTT\b|NOTE(?:\s|$)|STYLE$|REGION$")


class Cue(Struct, gc=False):
    start: float
    end: float
    lines: list[str]
    """As written, with their tags."""


def read_cues(text: str) -> list[Cue]:
    written = text.split("\n")
    lines = ["", *(line.strip() for line in written), ""]
    is_timing = [bool(TIMING.match(line)) for line in lines]
    webvtt = text.lstrip().startswith("WEBVTT")
    cues: list[Cue] = []
    in_cue = in_note = numbered = False
    for number, line in enumerate(lines[1:-1], 1):
        opens_block = not lines[number - 1] and not (in_cue and not cues[-1].lines and not line.isdigit())
        if not line:
            # YouTube puts lines of spaces inside its cues.
            in_cue = in_cue and bool(written[number - 1])
            in_note = False
        elif is_timing[number]:
            cues.append(_cue(line, number))
            in_cue, in_note, numbered = True, False, lines[number - 1].isdigit()
        elif opens_block and NOT_A_CUE.match(line) and (webvtt or not in_cue):
            in_cue, in_note = False, True
        elif in_note or (is_timing[number + 1] and _is_id(line, opens_block, webvtt, numbered)):
            continue
        elif in_cue or (cues and not cues[-1].lines and not line.isdigit()):
            cues[-1].lines.append(line)
            in_cue = True
        else:
            has_id = (line.isdigit() or "-->" in lines[number + 1]) and lines[number + 1]
            found = lines[number + 1] if has_id else line
            cause = f"a cue must open with times, as in 00:02.500 --> 00:04.000, not “{shortened(found)}”"
            raise Fault(cause, number + bool(has_id))
    return cues


def seconds(clock: str) -> float | None:
    """The digits after the comma are a decimal fraction: ",44" is 440 ms."""
    if not (parts := CLOCK.fullmatch(clock)):
        return None
    return int(parts[1] or 0) * 3600 + int(parts[2]) * 60 + float(f"{parts[3]}.{parts[4] or 0}")


def stamp(time: float) -> str:
    """A time as WebVTT writes it inside a cue, or nothing if it is unknown."""
    if not 0 <= time <= MAX_SECONDS:
        return ""
    minutes, milliseconds = divmod(round(time * 1000), 60_000)
    return f"<{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}>"


def _is_id(line: str, opens_block: bool, webvtt: bool, numbered: bool) -> bool:
    """Whether the line above a cue's times names it, or is the end of a cue with no blank line after it."""
    return (opens_block and (webvtt or line.isdigit())) or (numbered and line.isdigit())


def _cue(timing: str, number: int) -> Cue:
    start, arrow, rest = timing.partition("-->")
    if not arrow or not start or not rest:
        raise Fault(f"“{shortened(timing)}” must be a start and an end with --> between them", number)
    return Cue(_time(start.strip(), number), _time(rest.split()[0], number), [])


def _time(clock: str, number: int) -> float:
    time = seconds(clock)
    if time is None:
        raise Fault(f"the time {shortened(clock)} is not valid", number)
    if time > MAX_SECONDS:
        raise Fault(f"the time {clock} is past the limit of {MAX_HOURS} hours", number)
    return time
