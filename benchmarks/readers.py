"""CPU time and peak memory of each reader, on an hour of generated speech and on ten hours.

Run `python -m benchmarks.readers`. Each reading has a process of its own, so that its peak is its own.
"""

import io
import json
import pickle
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from datetime import timedelta
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from corpus.readers import find_corpora, read_file

SENTENCES_AN_HOUR = 900
VOCABULARY = "we paint the soft clouds with a café brush and then blend every layer into sky".split()  # noqa: SIM905


class Said(NamedTuple):
    """A word or a sentence. Times are seconds."""

    text: str
    start: float
    end: float
    speaker: str

    @property
    def ms(self) -> tuple[int, int]:
        return round(self.start * 1000), round(self.end * 1000)

    @property
    def words(self) -> list["Said"]:
        texts = self.text.split()
        step = (self.end - self.start) / len(texts)
        edges = [round(self.start + step * at, 3) for at in range(len(texts) + 1)]
        return [Said(text, edges[at], edges[at + 1], self.speaker) for at, text in enumerate(texts)]


Talk = list[Said]


def talk(sentences: int) -> Talk:
    """Ten words every four seconds, from two people in turn."""
    chance = random.Random(0)
    texts = (" ".join(chance.choices(VOCABULARY, k=10)).capitalize() + "." for _ in range(sentences))
    return [Said(text, 4 * at, 4 * at + 3.5, ("Ana", "Ben")[at % 2]) for at, text in enumerate(texts)]


def _words(talk: Talk) -> Talk:
    return [word for said in talk for word in said.words]


def _clock(seconds: float) -> str:
    return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}"


def _plain(said: Said, text: str = "text") -> dict[str, Any]:
    return {"start": said.start, "end": said.end, "speaker": said.speaker, text: said.text}


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _speakers(talk: Talk) -> list[tuple[str, Talk]]:
    return [(name, [said for said in talk if said.speaker == name]) for name in ("Ana", "Ben")]


def _whisper_cpp(said: Said, space: str = "") -> dict[str, Any]:
    return {
        "text": space + said.text,
        "offsets": {"from": said.ms[0], "to": said.ms[1]},
        "speaker": said.speaker,
    }


def _aws(word: Said) -> dict[str, Any]:
    times = {"start_time": str(word.start), "end_time": str(word.end)}
    return {**times, "alternatives": [{"content": word.text}], "speaker_label": word.speaker}


def _call(said: Said) -> dict[str, Any]:
    times = {"BeginOffsetMillis": said.ms[0], "EndOffsetMillis": said.ms[1]}
    return {**times, "Content": said.text, "ParticipantRole": said.speaker}


def _ticks(said: Said, **fields: Any) -> dict[str, Any]:
    return {
        "offsetInTicks": said.ms[0] * 10_000,
        "durationInTicks": (said.ms[1] - said.ms[0]) * 10_000,
        **fields,
    }


def _azure(said: Said) -> dict[str, Any]:
    words = [_ticks(word, word=word.text.lower().strip(".")) for word in said.words]
    return _ticks(said, speaker=said.speaker, nBest=[{"display": said.text, "words": words}])


def _google(word: Said) -> dict[str, Any]:
    return {
        "word": word.text,
        "startTime": f"{word.start}s",
        "endTime": f"{word.end}s",
        "speakerLabel": word.speaker,
    }


def _rev(said: Said) -> dict[str, Any]:
    words = (
        {"type": "text", "value": word.text, "ts": word.start, "end_ts": word.end} for word in said.words
    )
    elements = [element for word in words for element in (word, {"type": "punct", "value": " "})]
    return {"speaker": said.speaker, "elements": elements}


def _json3(said: Said) -> dict[str, Any]:
    segs = [{"utf8": f" {word.text}", "tOffsetMs": word.ms[0] - said.ms[0]} for word in said.words]
    return {"tStartMs": said.ms[0], "dDurationMs": 3500, "segs": [{"utf8": f"{said.speaker}:"}, *segs]}


def _label_studio(talk: Talk) -> list[dict[str, Any]]:
    pick = {"type": "paragraphlabels", "value": {"start": "0", "end": "0", "paragraphlabels": ["Summary"]}}
    work = {"completed_by": 1, "result": [pick], "created_at": "2025-01-01T10:00:00Z", "lead_time": 60}
    return [{"id": 1, "data": {"dialogue": [_plain(said) for said in talk]}, "annotations": [work]}]


def _streamhover(talk: Talk) -> bytes:
    clips = [
        (
            [{"display": said.text, "offset": said.start, "duration": 3.5} for said in clip],
            "Clouds.",
            [0],
            1,
            number,
        )
        for number, clip in groupby(talk, lambda said: int(said.start // 300))
    ]
    return pickle.dumps([(*clip, "Clouds", "", "") for clip in clips], protocol=3)


def _ttml(talk: Talk) -> str:
    cues = (f'<p begin="{_clock(s.start)}" end="{s.end}s" agent="{s.speaker}">{s.text}</p>' for s in talk)
    return f'<tt xmlns="http://www.w3.org/ns/ttml"><body><div>\n{_lines(cues)}</div></body></tt>'


def _elan(talk: Talk) -> str:
    slots = _lines(f'<TIME_SLOT TIME_SLOT_ID="t{ms}" TIME_VALUE="{ms}"/>' for said in talk for ms in said.ms)
    annotation = (
        '<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{0}" TIME_SLOT_REF1="t{0}" TIME_SLOT_REF2="t{1}">'
        "<ANNOTATION_VALUE>{2}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>"
    )
    tiers = _lines(
        f'<TIER TIER_ID="{name}">{_lines(annotation.format(*said.ms, said.text) for said in own)}</TIER>'
        for name, own in _speakers(talk)
    )
    return f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{tiers}</ANNOTATION_DOCUMENT>"


def _textgrid(talk: Talk) -> str:
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "0", str(talk[-1].end), "<exists>", "2"]
    for name, own in _speakers(talk):
        lines += ['"IntervalTier"', f'"{name}"', "0", str(talk[-1].end), str(len(own))]
        lines += [f'{said.start}\n{said.end}\n"{said.text}"' for said in own]
    return _lines(lines)


def _typed(said: Said) -> str:
    return f"[{_clock(said.start)} - {_clock(said.end)}] {said.speaker}: {said.text}"


def _word_file(talk: Talk) -> bytes:
    import docx

    document, file = docx.Document(), io.BytesIO()
    for said in talk:
        document.add_paragraph(_typed(said))
    document.save(file)
    return file.getvalue()


def _excel_file(talk: Talk) -> bytes:
    import openpyxl

    book, file = openpyxl.Workbook(), io.BytesIO()
    book.worksheets[0].append(["Start", "End", "Speaker", "Text"])
    for said in talk:
        book.worksheets[0].append(
            [timedelta(seconds=said.start), timedelta(seconds=said.end), said.speaker, said.text]
        )
    book.save(file)
    return file.getvalue()


WRITERS: dict[str, Callable[[Talk], object]] = {
    "bundle.jsonl": lambda talk: {"id": "talk", "utterances": [_plain(said) for said in talk]},
    "captions.vtt": lambda talk: (
        "WEBVTT\n\n"
        + _lines(f"{_clock(s.start)} --> {_clock(s.end)}\n<v {s.speaker}>{s.text}\n" for s in talk)
    ),
    "ttml.ttml": _ttml,
    "json3.json": lambda talk: {"events": [_json3(said) for said in talk]},
    "youtube-transcript-api.json": lambda talk: [
        {"text": f"{said.speaker}: {said.text}", "start": said.start, "duration": 3.5} for said in talk
    ],
    "podcast-json.json": lambda talk: {
        "segments": [
            {"speaker": w.speaker, "startTime": w.start, "endTime": w.end, "body": w.text}
            for w in _words(talk)
        ]
    },
    "whisper-json.json": lambda talk: {
        "segments": [_plain(said) | {"words": [_plain(word, "word") for word in said.words]} for said in talk]
    },
    "whisper-cpp.json": lambda talk: {
        "transcription": [
            _whisper_cpp(s) | {"tokens": [_whisper_cpp(word, " ") for word in s.words]} for s in talk
        ]
    },
    "aws.json": lambda talk: {"results": {"items": [_aws(word) for word in _words(talk)]}},
    "aws-call-analytics.json": lambda talk: {
        "Channel": "VOICE",
        "Transcript": [_call(said) | {"Items": [_call(word) for word in said.words]} for said in talk],
    },
    "azure.json": lambda talk: {"recognizedPhrases": [_azure(said) for said in talk]},
    "google.json": lambda talk: {
        "results": [{"alternatives": [{"words": list(map(_google, s.words))}]} for s in talk]
    },
    "deepgram.json": lambda talk: {
        "results": {
            "channels": [{"alternatives": [{"words": [_plain(word, "word") for word in _words(talk)]}]}]
        }
    },
    "assemblyai.json": lambda talk: {
        "confidence": 0.9,
        "words": [_plain(word) | {"start": word.ms[0], "end": word.ms[1]} for word in _words(talk)],
    },
    "rev.json": lambda talk: {"monologues": [_rev(said) for said in talk]},
    "eaf.eaf": _elan,
    "textgrid.TextGrid": _textgrid,
    "ctm.ctm": lambda talk: _lines(f"talk {w.speaker} {w.start} 0.35 {w.text}" for w in _words(talk)),
    "stm.stm": lambda talk: _lines(f"talk 1 {s.speaker} {s.start} {s.end} {s.text}" for s in talk),
    "typed.txt": lambda talk: _lines(map(_typed, talk)),
    "typed.docx": _word_file,
    "table.csv": lambda talk: "text,start,end,speaker\n" + _lines(",".join(map(str, said)) for said in talk),
    "table.xlsx": _excel_file,
    "label-studio.json": _label_studio,
    "streamhover.pkl": _streamhover,
}
"""Each is named after the format that it writes."""


def written(name: str, talk: Talk) -> bytes:
    content = WRITERS[name](talk)
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)).encode()


def _write(path: Path, talk: Talk) -> int:
    if path.name in WRITERS:
        return path.write_bytes(written(path.name, talk))
    size = 0
    root = '<nite:root xmlns:nite="http://nite.sourceforge.net/">{}</nite:root>'
    (path / "words").mkdir(parents=True, exist_ok=True)
    for name, own in _speakers(talk):
        words = (
            f'<w nite:id="w{w.ms[0]}" starttime="{w.start}" endtime="{w.end}">{w.text}</w>'
            for w in _words(own)
        )
        links = (f"m.{name}.words.xml#id(w{said.ms[0]})..id(w{said.words[-1].ms[0]})" for said in own)
        acts = (f'<dact><nite:child href="{link}"/></dact>' for link in links)
        size += (path / f"words/m.{name}.words.xml").write_bytes(root.format(_lines(words)).encode())
        size += (path / f"m.{name}.dialog-act.xml").write_bytes(root.format(_lines(acts)).encode())
    return size


def _peak_megabytes() -> float:
    # Linux only. getrusage would report the parent's peak where that is higher.
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def _measure(warm_up: Path, path: Path) -> None:
    """A small file first loads the libraries, so that the time is the reading's own."""
    for each in (warm_up, path):
        before = time.process_time()
        reading = find_corpora(list(each.rglob("*.xml")))[0].read("en") if each.is_dir() else read_file(each)
        count = sum(len(transcript.utterances) for transcript in reading)
    print(json.dumps([count, time.process_time() - before, _peak_megabytes()]))


def main() -> None:
    print(
        "| reader | file, MB | CPU, s | peak, MB | ×10: CPU, s | ×10: peak, MB |\n|---|--:|--:|--:|--:|--:|"
    )
    for name in (*WRITERS, "nxt"):
        cells: list[str] = []
        with TemporaryDirectory() as small, TemporaryDirectory() as large:
            _write(Path(small, name), talk(4))
            for sentences in (SENTENCES_AN_HOUR, 10 * SENTENCES_AN_HOUR):
                size = _write(Path(large, name), talk(sentences))
                command = [sys.executable, "-m", "benchmarks.readers", f"{small}/{name}", f"{large}/{name}"]
                count, seconds, peak = json.loads(subprocess.check_output(command))
                if count != sentences:
                    raise SystemExit(f"{name} gave {count} utterances for {sentences} sentences.")
                cells += [f"{size / 1e6:.2f}"] * (not cells) + [f"{seconds:.3f}", f"{peak:.0f}"]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        _measure(*map(Path, sys.argv[1:]))
    else:
        main()
