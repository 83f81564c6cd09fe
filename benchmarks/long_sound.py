"""Measures `earmark transcribe` on hours of sound: its peak memory, and how it resumes after SIGKILL.

The sound is the demo's speech, 25 seconds at a time, spread evenly over faint hiss.
"""

import argparse
import os
import subprocess
import time
import wave
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from models_bench.speech.sound import RATE, Samples, decoded
from workspace.text_table import table

MEDIA = Path(__file__).parent.parent / "fixtures" / "media"
PIECE_MS = 25_000
BATCH = 8


def speech(pieces: int) -> list[Samples]:
    said: list[Samples] = []
    for path in sorted(MEDIA.glob("*.webm")):
        if len(said) < pieces:
            with decoded(path) as sound:
                starts = range(0, sound.duration_ms - PIECE_MS, PIECE_MS)
                said += [sound.between(start, start + PIECE_MS) for start in starts]
    return [said[at % len(said)] for at in range(pieces)]


def write(path: Path, said: list[Samples], seconds: float) -> None:
    hiss = np.random.default_rng(0).integers(-30, 30, RATE).astype("<i2").tobytes()
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        for piece in said:
            file.writeframes((piece.clip(-1, 1) * 32767).astype("<i2").tobytes())
            for _ in range(round(seconds / len(said) - PIECE_MS / 1000)):
                file.writeframes(hiss)


def transcribe(media: Path, model: str, *, kill_after: int | None = None) -> tuple[bytes, list[str]]:
    """The bundle, with the CPU seconds and peak memory. It is killed once `kill_after` batches are saved."""
    home, bundle = media.parent / "home", media.with_suffix(".jsonl")
    with bundle.open("wb") as out:
        command = ["earmark", "transcribe", str(media), "--model", model]
        child = subprocess.Popen(command, stdout=out, env=os.environ | {"EARMARK_HOME": str(home)})
    while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
        if kill_after and len(list(home.glob("transcribing/*/heard/*.json"))) >= kill_after:
            os.kill(child.pid, 9)
        time.sleep(0.2)
    _, status, used = ended
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != (-9 if kill_after else 0):
        raise SystemExit(f"The command ended with status {child.returncode}.")
    return bundle.read_bytes(), [f"{used.ru_utime + used.ru_stime:.0f}", f"{used.ru_maxrss / 1024:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="whisper-tiny")
    parser.add_argument("--hours", type=float, default=4)
    parser.add_argument("--batches", type=int, default=3, help="of speech, each 200 seconds (%(default)s)")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        short, long, said = (
            Path(folder, "short.wav"),
            Path(folder, "long.wav"),
            speech(BATCH * options.batches),
        )
        write(short, said[:BATCH], 240)
        write(long, said, options.hours * 3600)
        # The first use converts the model, which takes memory of its own.
        write(first := Path(folder, "first.wav"), said[:1], 0)
        transcribe(first, options.model)
        runs = {
            "4 minutes": transcribe(short, options.model),
            f"{options.hours:g} hours": (whole := transcribe(long, options.model)),
            "the same, killed": transcribe(long, options.model, kill_after=options.batches - 1),
            "and repeated": (resumed := transcribe(long, options.model)),
        }
    print(table(("run", "CPU seconds", "peak MiB"), [[name, *used] for name, (_, used) in runs.items()]))
    if resumed[0] != whole[0]:
        raise SystemExit("The resumed run gave another transcript.")
    print(f"The resumed run gave the same {len(whole[0]):,} bytes.")


if __name__ == "__main__":
    main()
