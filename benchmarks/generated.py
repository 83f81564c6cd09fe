"""A seeded corpus of the same shape as the one that the peer is measured on."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

RECORDINGS, CLIPS, UTTERANCES_A_CLIP, CLIP_SECONDS = 370, 6003, 55, 300
PICKS = (2, 14, 27, 39, 52)
ABSTRACT = (
    "The cook warms a wide pan, stirs onion and garlic into the butter, and explains how to tell when "
    "the sauce is thick enough."
)
VOCABULARY = (  # noqa: SIM905
    "now we will stir in some butter and a pinch of salt then let it simmer for about five minutes "
    "until that onion turns golden you could also use garlic or fresh thyme right pan sauce"
).split()

Recording = dict[str, Any]


def corpus(seed: int, size: int = CLIPS, *, labelled: bool = False) -> Iterator[Recording]:
    """`size` is in clips."""
    rng = random.Random(seed)
    for number, clips in Counter(clip * RECORDINGS // CLIPS for clip in range(size)).items():
        made = recording(rng, f"stream-{number:03}", clips * UTTERANCES_A_CLIP, clips * CLIP_SECONDS)
        if labelled:
            made["annotations"] = [_summary(f"imported-{number % 12}", clips)]
        yield made


def recording(
    rng: random.Random, key: str, utterances: int = UTTERANCES_A_CLIP, seconds: int = CLIP_SECONDS
) -> Recording:
    times = [round(n * seconds / utterances, 2) for n in range(utterances + 1)]
    return {
        "id": key,
        "utterances": [
            {
                "start": times[n],
                "end": times[n + 1],
                "speaker": "Speaker",
                "text": " ".join(rng.choices(VOCABULARY, k=rng.randint(4, 15))),
            }
            for n in range(utterances)
        ],
    }


def _summary(annotator: str, clips: int) -> dict[str, Any]:
    return {
        "task": "summary",
        "annotator": annotator,
        "extract": [clip * UTTERANCES_A_CLIP + pick for clip in range(clips) for pick in PICKS],
        "abstract": [{"text": ABSTRACT, "clip": clip} for clip in range(clips)],
    }


def write_bundle(path: Path, recordings: Iterable[Recording]) -> Path:
    with path.open("wb") as file:
        file.writelines(msgspec.json.encode(each) + b"\n" for each in recordings)
    return path
