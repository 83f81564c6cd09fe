"""Parses XML, expanding no entity and fetching nothing."""

import re
from typing import TYPE_CHECKING, TypeAlias

from corpus.readers.faults import Fault, shortened

if TYPE_CHECKING:
    from lxml.etree import _Element

Element: TypeAlias = "_Element"

MAX_TAGS = 5_000_000
ROOT_NAME = re.compile(r"\s*(?:<[?!][^<>]*>\s*)*+<(?:[\w.-]+:)?([\w.-]+)", re.DOTALL)
DECLARATION = re.compile(r"\s*<\?xml[^<>]*>")


def root_name(text: str) -> str:
    if text.lstrip()[:1] != "<":
        return ""
    opening = text[:20_000]
    check_xml(opening.encode(errors="replace"))
    found = ROOT_NAME.match(re.sub(r"<!--.*?(?:-->|$)", "", opening, flags=re.DOTALL))
    return found[1] if found else ""


def check_xml(content: bytes) -> None:
    if b"<!ENTITY" in content:
        raise Fault("the XML declares entities, which are not allowed")
    if content.count(b"<") > MAX_TAGS:
        raise Fault(f"the XML has more than the limit of {MAX_TAGS:,} tags")


def parse_xml(content: str | bytes) -> Element:
    """Bytes are decoded as they declare. Nesting is limited to 256 levels."""
    from lxml import etree

    if isinstance(content, str):
        declared = DECLARATION.match(content)
        content = content[declared.end() if declared else 0 :].encode(errors="replace")
    check_xml(content)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        cause = shortened(re.sub(r", line \d+, column \d+.*", "", error.msg or "", flags=re.DOTALL))
        raise Fault(f"the XML is not valid ({cause})", error.lineno) from None
    if next(root.iter(etree.Entity), None) is not None:
        raise Fault("the XML uses entities, which are not allowed")
    return root


def local_name(name: object) -> str:
    """A tag or attribute without its namespace."""
    return str(name).rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    return {local_name(name): value for name, value in element.items()}
