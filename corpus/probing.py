"""Whether a browser can play a media file, and whether it has a picture. Only jobs and commands ask."""

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from corpus.containers import BROWSER_CONTAINERS, CONFINED
from corpus.media_types import media_type
from corpus.models import MediaKind

if TYPE_CHECKING:
    from av import CodecContext

# FFmpeg's names for what current Chrome, Edge and Firefox play.
BROWSER_SOUND = {
    *("aac", "mp3", "opus", "vorbis", "flac"),
    *("pcm_u8", "pcm_s16le", "pcm_s24le", "pcm_s32le", "pcm_f32le", "pcm_alaw", "pcm_mulaw"),
}
BROWSER_PICTURE = {"h264", "vp8", "vp9", "av1"}
REMEDY = "Convert it to MP4 with H.264 and AAC, or to MP3."


class Probe(NamedTuple):
    kind: MediaKind
    fault: str
    """Why it will not play, if it will not."""
    duration_ms: int | None = None


def probe(path: Path, name: str) -> Probe:
    import av

    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", container_options=CONFINED) as media,
        ):
            container, microseconds = media.format.name.partition(",")[0], media.duration
            sound = [_codec(each.codec_context) for each in media.streams.audio]
            # An MP3's cover is a video stream too.
            picture = [
                _codec(each.codec_context)
                for each in media.streams.video
                if not each.disposition & av.stream.Disposition.attached_pic
            ]
    except (av.FFmpegError, OSError, ValueError):
        kind = MediaKind(str(media_type(name)).partition("/")[0])
        return Probe(kind, "It will not play: it is damaged, cut short, or not audio or video.")
    kind = MediaKind.VIDEO if picture else MediaKind.AUDIO
    return Probe(kind, _fault(container, sound, picture), microseconds // 1000 if microseconds else None)


def _codec(context: "CodecContext | None") -> str:
    return context.codec.canonical_name if context else "unknown"


def _fault(container: str, sound: list[str], picture: list[str]) -> str:
    if container not in BROWSER_CONTAINERS:
        return f"Browsers do not play {container.upper()} files. {REMEDY}"
    if not sound:
        return "It has no sound."
    if sound[0] not in BROWSER_SOUND:
        return f"Most browsers do not play its sound ({sound[0]}). {REMEDY}"
    if picture and picture[0] not in BROWSER_PICTURE:
        return f"Many browsers do not show its picture ({picture[0]}). {REMEDY}"
    return ""
