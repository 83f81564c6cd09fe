"""Files that describe recordings: yt-dlp's .info.json, and tables of titles, groups and splits."""

import re
from collections.abc import Iterator

from msgspec import Struct

from corpus.media_types import WEB_ADDRESS
from corpus.readers import table
from corpus.readers.draft import Name, as_text
from corpus.readers.faults import Fault, at_line, check_length, shortened
from corpus.readers.finish import checked_language, checked_split
from corpus.readers.grid import Grid, check_width, headed_grids, named_columns
from corpus.readers.names import id_and_media, known_code, public_address
from corpus.readers.source import Source, shaped
from corpus.readers.storable import storable_text
from corpus.transcript import Split

NAMES = {
    "id": ["id", "recordingid", "recording", "videoid", "meetingid", "meeting"],
    "file": ["file", "filename", "transcript", "transcriptfile", "path", "filepath", "name"],
    "title": ["title", "título", "titre", "titel"],
    "description": ["description", "descripción", "beschreibung"],
    "group": ["group", "series", "grupo"],
    "split": ["split", "set", "subset", "partition"],
    "language": ["language", "lang", "idioma"],
    "licence": ["licence", "license"],
    "media": ["media", "mediaurl", "mediafile", "audio", "audiourl", "audiofile", "video", "videourl"],
    "source_url": ["sourceurl", "url", "link", "source", "webpageurl"],
}
YT_DLP_FIELDS = {"extractor", "extractor_key", "webpage_url", "upload_date", "formats", "uploader"}
# pandas writes 7 as 7.0 in a column that has gaps.
WHOLE_NUMBER = re.compile(r"^(\d+)\.0$")
INFO_SUFFIX = re.compile(r"(?:\.info)?\.json(?:\.gz)?$", re.IGNORECASE)


class Details(Struct, kw_only=True, omit_defaults=True):
    """What is said of one recording. An empty field says nothing."""

    ids: tuple[str, ...]
    """The ids that it may have, likeliest first. A file's name gives the id that reading it would."""
    title: str = ""
    description: str = ""
    group: str = ""
    split: Split | None = None
    language: str = ""
    licence: str = ""
    media: str = ""
    """The name of a media file."""
    media_url: str = ""
    source_url: str = ""
    line: int | None = None


class VideoInfo(Struct):
    id: Name = None
    title: Name = None
    description: str | None = None
    language: str | None = None
    license: str | None = None
    webpage_url: str | None = None


def is_video_info(source: Source) -> bool:
    fields = source.fields
    return "title" in fields and "utterances" not in fields and len(fields & YT_DLP_FIELDS) > 1


def details_in(source: Source) -> list[Details] | None:
    if is_video_info(source):
        return [_video(shaped(value, VideoInfo, line), source) for line, value in source.json]
    if source.is_json or table.recognises(source):
        return None
    grids = headed_grids(source, {name for names in NAMES.values() for name in names})
    tables = [grid for grid in grids if _holds_details(grid)]
    return [details for grid in tables for details in _rows(grid, source)] if tables else None


def _video(info: VideoInfo, source: Source) -> Details:
    """Only these fields are taken. The others hold signed addresses and the downloader's IP address."""
    named = INFO_SUFFIX.sub("", source.name.rpartition("/")[2]) if len(source.json) == 1 else ""
    return Details(
        ids=_distinct(named, storable_text(as_text(info.id))),
        title=storable_text(as_text(info.title)),
        description=storable_text(info.description or ""),
        language=known_code(info.language) or "",
        licence=check_length("licence", storable_text(info.license or "")),
        source_url=public_address(storable_text(info.webpage_url or "")),
    )


def _holds_details(grid: Grid) -> bool:
    fields = named_columns(grid.header, NAMES).keys()
    return bool(fields & {"id", "file"} and fields - {"id", "file"})


def _rows(grid: Grid, source: Source) -> Iterator[Details]:
    columns = named_columns(grid.header, NAMES)
    for line, written in grid.rows:
        cells = check_width(grid, (line, written))
        row = dict.fromkeys(NAMES, "") | {field: storable_text(cells[at]) for field, at in columns.items()}
        names = [row["id"], row["file"].replace("\\", "/")]
        ids = _distinct(*(each for name in names for each in (name, id_and_media(name, source.language)[0])))
        linked = "://" in row["media"]
        with at_line(line):
            if not ids:
                raise Fault("this row has no id or file name")
            if linked and not WEB_ADDRESS.fullmatch(row["media"]):
                raise Fault(f"the media address “{shortened(row['media'])}” is not an http or https one")
            details = Details(
                ids=ids,
                title=row["title"],
                description=row["description"],
                group=check_length("group", WHOLE_NUMBER.sub(r"\1", row["group"])),
                split=checked_split(row["split"]),
                language=checked_language(row["language"]).code if row["language"] else "",
                licence=check_length("licence", row["licence"]),
                media="" if linked else row["media"],
                media_url=row["media"] if linked else "",
                source_url=row["source_url"] if WEB_ADDRESS.fullmatch(row["source_url"]) else "",
                line=line,
            )
        yield details


def _distinct(*ids: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, ids)))
