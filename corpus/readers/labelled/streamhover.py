"""The StreamHover dataset's pickles: a list with one tuple for each five-minute clip."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath

from msgspec import Struct

from corpus.readers.draft import Draft, DraftAnnotation, DraftSentence, DraftUtterance, Name, as_text
from corpus.readers.faults import MAX_SECONDS, Fault, shortened
from corpus.readers.finish import SPLIT_NAMES
from corpus.readers.labelled.plain_pickle import OPENINGS, plain_values
from corpus.readers.names import public_address
from corpus.readers.source import Source, shaped
from corpus.readers.times import milliseconds

CLIP_SECONDS = 300


class Said(Struct, gc=False):
    display: str
    offset: float
    duration: float


class Clip(Struct, array_like=True):
    utterances: list[Said]
    abstract: str | None
    picks: list[int]
    video: Name
    number: int
    title: str | None = None
    video_url: str | None = None


def recognises(source: Source) -> bool:
    return source.opening.startswith(OPENINGS)


def read(source: Source) -> Iterator[tuple[None, Draft]]:
    values = plain_values(source.content)
    try:
        clips = shaped(values, list[Clip], None)
    except Fault as fault:
        raise Fault(f"the pickle is not a list of StreamHover's clips: {fault.cause}") from None
    words = re.findall("[a-z]+", PurePath(source.name).name.lower())
    split = next((word for word in words if word in SPLIT_NAMES), None)
    videos: defaultdict[str, dict[int, Clip]] = defaultdict(dict)
    for clip in clips:
        video = as_text(clip.video)
        if not 0 <= clip.number <= MAX_SECONDS // CLIP_SECONDS:
            raise Fault(f"video {shortened(video)} has a clip whose number is out of range")
        if clip.utterances and videos[video].setdefault(clip.number, clip) is not clip:
            raise Fault(f"video {shortened(video)} has clip {clip.number} twice")
    for video, numbered in videos.items():
        draft = _recording(video, [numbered[number] for number in sorted(numbered)])
        draft.split = split
        yield None, draft


def _recording(video: str, clips: list[Clip]) -> Draft:
    utterances: list[DraftUtterance] = []
    extract: list[int] = []
    abstract: list[str | DraftSentence] = []
    for clip in clips:
        if not all(0 <= pick < len(clip.utterances) for pick in clip.picks):
            raise Fault(
                f"clip {clip.number} of video {shortened(video)} picks an utterance that it does not have"
            )
        extract += sorted(len(utterances) + pick for pick in clip.picks)
        abstract.append(DraftSentence((clip.abstract or "").strip(), clip=clip.number))
        # The dataset does not say whether offsets count from the video's start or the clip's.
        opens = clip.number * CLIP_SECONDS
        origin = opens if max(said.offset for said in clip.utterances) < opens else 0
        utterances += [
            DraftUtterance(
                start=origin + said.offset,
                end=origin + said.offset + said.duration,
                text=said.display.strip(),
            )
            for said in clip.utterances
        ]
    # A pick may start just before its clip does.
    picked = {max(0, milliseconds(utterances[pick].start)) // (CLIP_SECONDS * 1000) for pick in extract}
    covered = sorted(picked.union(clip.number for clip in clips))
    summary = DraftAnnotation(
        "summary", "official", extract=extract, abstract=abstract, clips=covered, clip_seconds=CLIP_SECONDS
    )
    return Draft(
        id=video,
        title=clips[0].title,
        source_url=public_address(clips[0].video_url),
        utterances=utterances,
        annotations=[summary],
    )
