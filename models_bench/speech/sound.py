"""Decodes audio or video once, to mono at 16 kHz on disk, so that any part can be read in little memory."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from corpus.containers import CONFINED
from corpus.readers.faults import MAX_HOURS, MAX_SECONDS
from workspace.errors import Refused
from workspace.progress import QUIET, Progress

Samples = NDArray[np.float32]

RATE = 16_000
PER_MS = RATE // 1000
FRAME_MS = 10
"""Levels are measured, and cuts are made, in steps of this."""
# Half floats are as small as 16-bit integers, and keep their precision in a very quiet recording.
STORED = np.dtype(np.float16)
OPPOSED = -0.3
"""Channels that correlate below this would cancel each other."""
GAP_SECONDS = 0.1
"""A larger jump in the timestamps is missing sound, and not their rounding."""
SHORT_BY_SECONDS = 2.0


class Unheard(Refused):
    """A fault of one file. The message is a clause, to follow the file's name."""


@dataclass(frozen=True)
class Sound:
    file: IO[bytes]
    duration_ms: int
    fault: str = ""
    """What was wrong with a file that could be decoded only in part."""

    def between(self, start_ms: int, end_ms: int) -> Samples:
        self.file.seek(start_ms * PER_MS * STORED.itemsize)
        stored = self.file.read(max(end_ms - start_ms, 0) * PER_MS * STORED.itemsize)
        return np.frombuffer(stored, STORED).astype(np.float32)


@contextmanager
def decoded(
    media: Path | IO[bytes], progress: Progress = QUIET, scratch: Path | None = None
) -> Iterator[Sound]:
    """The first sound track, in a nameless file under `scratch` that not even a kill leaves behind."""
    with ExitStack() as stack:
        source = stack.enter_context(media.open("rb")) if isinstance(media, Path) else media
        try:
            container = stack.enter_context(av.open(source, "r", container_options=CONFINED))
        except (av.FFmpegError, OSError, ValueError):
            raise Unheard("it is empty, damaged, cut short, or not audio or video") from None
        track, file, written = _Track(container), stack.enter_context(TemporaryFile(dir=scratch)), 0
        for block in track.blocks():
            file.write(block.astype(STORED).tobytes())
            written += len(block)
            _check_length(written / RATE)
            progress.advance("Decoding", written / RATE, max(track.stated_seconds, written / RATE))
        if not written:
            raise Unheard("none of its sound can be decoded")
        yield Sound(file, written // PER_MS, track.fault(written / RATE))


def frame_power(samples: Samples) -> Samples:
    """The mean square of each frame."""
    frames = np.pad(samples, (0, -len(samples) % (FRAME_MS * PER_MS))).reshape(-1, FRAME_MS * PER_MS)
    return np.asarray(np.square(frames).mean(axis=1), np.float32)


def levelled(samples: Samples) -> Samples:
    """At the level of well-recorded speech, which is what the models learnt from."""
    loud = float(np.sqrt(np.quantile(frame_power(samples), 0.98))) if len(samples) else 0.0
    return (samples * np.float32(min(0.15 / max(loud, 1e-9), 3000))).clip(-1, 1)


class _Track:
    def __init__(self, container: InputContainer) -> None:
        if not container.streams.audio:
            raise Unheard("it has no sound track")
        self._container, self._stream = container, container.streams.audio[0]
        self._damaged = False
        own = self._stream.duration and self._stream.duration * (self._stream.time_base or 0)
        self.stated_seconds = float(own or (container.duration or 0) / av.time_base)

    def fault(self, decoded_seconds: float) -> str:
        # An MP3 without an index states a length that is only a guess from its first bit rate.
        if decoded_seconds < 0.95 * self.stated_seconds - SHORT_BY_SECONDS:
            return (
                f"Its sound ends after {decoded_seconds:,.0f} of {self.stated_seconds:,.0f} seconds; "
                "the file may be cut short."
            )
        return "Some of its sound is damaged, and is taken as silence." if self._damaged else ""

    def blocks(self) -> Iterator[Samples]:
        """Missing sound is filled with silence, so that what follows it keeps its time."""
        origin, seconds = (self._container.start_time or 0) / av.time_base, 0.0
        for _, frames in groupby(self._frames(), lambda f: (f.format.name, f.layout.name, f.sample_rate)):
            resampler = av.AudioResampler("fltp", rate=RATE, frame_size=RATE // 2)
            for frame in frames:
                missing = 0.0 if frame.time is None else frame.time - origin - seconds
                if missing > GAP_SECONDS:
                    _check_length(seconds := seconds + missing)
                    yield from _mixed(resampler.resample(None))
                    resampler = av.AudioResampler("fltp", rate=RATE, frame_size=RATE // 2)
                    for left in range(round(missing * RATE), 0, -RATE):
                        yield np.zeros(min(left, RATE), np.float32)
                seconds += frame.samples / frame.sample_rate
                yield from _mixed(resampler.resample(frame))
            yield from _mixed(resampler.resample(None))

    def _frames(self) -> Iterator[av.AudioFrame]:
        try:
            for packet in self._container.demux(self._stream):
                try:
                    yield from self._stream.decode(packet)
                except av.FFmpegError:
                    self._damaged = True
        except av.FFmpegError:
            self._damaged = True


def _mixed(frames: Iterable[av.AudioFrame]) -> Iterator[Samples]:
    """A plain mean would silence channels in opposite phase, so such a channel is turned over first."""
    for frame in frames:
        first, *others = np.nan_to_num(frame.to_ndarray().astype(np.float32)).clip(-100, 100)
        for channel in others:
            opposed = first @ channel < OPPOSED * np.linalg.norm(first) * np.linalg.norm(channel)
            first = first - channel if opposed else first + channel
        yield first / (len(others) + 1)


def _check_length(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise Unheard(f"it is longer than the limit of {MAX_HOURS} hours")
