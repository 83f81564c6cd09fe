"""What a file's name and a vendor's fields say about a recording."""

import re
from pathlib import PurePath
from urllib.parse import parse_qsl, urlsplit

from corpus.media_types import WEB_ADDRESS
from corpus.text.language import Language, language
from workspace.errors import Refused

MEDIA_SUFFIX = r"\.(?:aac|avi|flac|m4[av]|mkv|mov|mp[34]|og[agv]|opus|wav|webm)"
FILE_NAME = re.compile(
    rf"(?P<stem>.+?)(?P<media>{MEDIA_SUFFIX})?"
    r"(?P<tag>\.[a-z]{2,3}(?:[-_]\w{2,8})?)??(?:\.(?!gz$)(?:[a-z]\w{1,5}|textgrid))(?:\.gz)?",
    re.IGNORECASE | re.DOTALL,
)

IP_ADDRESS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}|//\[")
PUBLIC_PARAMETERS = {"v", "id", "list", "p", "t"}


def id_and_media(name: str, spoken: Language) -> tuple[str, str]:
    """Only the project's own language tag is dropped, so a translation beside it keeps another id."""
    name = PurePath(name).name
    if len(name) > 500 or not (parts := FILE_NAME.fullmatch(name)):
        return name, ""
    tag = parts["tag"] or ""
    recording_id = parts["stem"] + ("" if known_code(tag[1:]) == spoken.code else tag)
    return recording_id, parts["stem"] + parts["media"] if parts["media"] else ""


def known_code(code: str | None) -> str | None:
    """Recognisers write "auto" and the like, which the file's owner cannot be asked to correct."""
    try:
        return language(code).code if code else None
    except Refused:
        return None


def public_address(address: str | None) -> str:
    """A page's address, or nothing if it may carry a signature, a password or an IP address."""
    if not address or not WEB_ADDRESS.fullmatch(address) or IP_ADDRESS.search(address):
        return ""
    try:
        parts = urlsplit(address)
    except ValueError:
        return ""
    parameters = {name for name, _ in parse_qsl(parts.query, keep_blank_values=True)}
    return address if "@" not in parts.netloc and parameters <= PUBLIC_PARAMETERS else ""
