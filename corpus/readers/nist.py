"""NIST's scoring formats: CTM, a word a line, and STM, a segment a line."""

import re
from collections import defaultdict
from collections.abc import Iterator

from corpus.readers.draft import Draft, DraftUtterance
from corpus.readers.faults import Fault, shortened
from corpus.readers.names import MEDIA_SUFFIX
from corpus.readers.source import Source
from corpus.readers.words import Spoken, from_words, in_time_order

NUMBER = r"(-?\d{1,9}(?:[.,]\d*)?(?:e-\d+)?|\.\d+)"
CTM_LINE = re.compile(
    rf"(\S+)\s+(\S+)\s+(?:{NUMBER}\s+{NUMBER}|\*\s+\*)\s+(\S+)(?:\s+(?:{NUMBER}|NA)(?:\s+(\S+)\s+(\S+))?)?"
)
STM_LINE = re.compile(rf"(?!SPEAKER\s.*<NA>)(\S+)\s+(\S+)\s+(\S+)\s+{NUMBER}\s+{NUMBER}(?:\s+(.*))?")
LABELS = re.compile(r"<[^<>\s]*>\s*")
CHOICES = re.compile(r"\{([^{}/]*)/[^{}]*\}")
NOT_SPEECH = {"ignore_time_segment_in_scoring", "<eps>", "<sil>", "@"}


def recognises_ctm(source: Source) -> bool:
    return _mostly(CTM_LINE, source)


def recognises_stm(source: Source) -> bool:
    return _mostly(STM_LINE, source)


def read_ctm(source: Source) -> Iterator[tuple[int, Draft]]:
    for line, recording, rows in _recordings(
        source, CTM_LINE, "a recording, channel, start, duration and word"
    ):
        words = []
        other_choice = False
        for _, channel, start, length, text, _, _, speaker in rows:
            if text.upper() in ("<ALT_BEGIN>", "<ALT>", "<ALT_END>"):
                other_choice = text.upper() == "<ALT>"
            elif not other_choice and text.lower() not in NOT_SPEECH:
                word = Spoken(
                    text, speaker=None if speaker in ("null", "unknown") else speaker, channel=channel
                )
                if start:
                    word.start, word.end = _number(start), _number(start) + _number(length)
                words.append(word)
        yield line, _named(from_words(words, source), recording)


def read_stm(source: Source) -> Iterator[tuple[int, Draft]]:
    for line, recording, rows in _recordings(
        source, STM_LINE, "a recording, channel, speaker, start and end"
    ):
        # A label such as <O,F0> is on every line that has words. A first word such as <unk> is not.
        all_labelled = all(LABELS.match(row[-1]) for row in rows if row[-1])
        fragments = []
        for _, _, speaker, start, end, text in rows:
            if (label := LABELS.match(text)) and (all_labelled or "," in label[0]):
                text = text[label.end() :]
            words = [word for word in CHOICES.sub(r"\1", text).split() if word.lower() not in NOT_SPEECH]
            fragments.append(
                DraftUtterance(start=_number(start), end=_number(end), speaker=speaker, text=" ".join(words))
            )
        yield line, _named(Draft(utterances=in_time_order(fragments)), recording)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line and not line.startswith((";;", "#")):
            yield number, line


def _mostly(pattern: re.Pattern[str], source: Source) -> bool:
    fits = [bool(pattern.fullmatch(line)) for _, line in _lines(source.text[:20_000])]
    return 2 * sum(fits) > len(fits)


def _recordings(
    source: Source, pattern: re.Pattern[str], shape: str
) -> Iterator[tuple[int, str, list[tuple[str, ...]]]]:
    recordings: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
    first_lines: dict[str, int] = {}
    for number, line in _lines(source.text):
        if not (row := pattern.fullmatch(line)):
            raise Fault(f"a line must give {shape}, not “{shortened(line)}”", number)
        first_lines.setdefault(row[1], number)
        recordings[row[1]].append(row.groups(""))
    for recording, rows in recordings.items():
        yield first_lines[recording], recording, rows


def _named(draft: Draft, recording: str) -> Draft:
    draft.id = re.sub(f"{MEDIA_SUFFIX}$", "", recording, flags=re.IGNORECASE)
    draft.media = recording if draft.id != recording else None
    return draft


def _number(written: str) -> float:
    return float(written.replace(",", "."))
