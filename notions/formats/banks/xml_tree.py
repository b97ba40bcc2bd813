"""XML from outside as a tree: no entities, nothing fetched, and limits on size and depth."""

from contextlib import suppress
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from notions.formats.faults import BadFile
from notions.formats.files import MB, read_bytes

LARGEST_XML = 100 * MB
MOST_TAGS = 4_000_000  # opening and closing
DEEPEST = 100


class _RootReached(Exception):
    pass


class _Prolog:
    def start(self, tag: str, attributes: object) -> None:
        raise _RootReached


def read_xml(path: Path) -> Element:
    return parse_xml(read_bytes(path, LARGEST_XML), str(path))


def parse_xml(data: bytes, name: str) -> Element:
    """The root. Tags lose their namespaces, on which exporters do not agree. `name` starts any fault."""
    if data.count(b"<") > MOST_TAGS:
        raise BadFile(f"{name}: has more than {MOST_TAGS:,} XML tags. Split it.")
    data = data.removeprefix(b"\xef\xbb\xbf")
    start = data.lstrip()
    try:
        # Entities can be declared only ahead of the root, so the rest is safe with the much faster parser in C.
        with suppress(_RootReached):
            DefusedXMLParser(target=_Prolog()).feed(start)
        root = fromstring(start)
    except DefusedXmlException as error:
        raise BadFile(f"{name}: declares XML entities, which are not read. Remove its <!DOCTYPE …>.") from error
    except ParseError as error:
        line = error.position[0] + data.count(b"\n", 0, len(data) - len(start))
        raise BadFile(f"{name}, line {line}: the XML is broken ({ErrorString(error.code)}).") from error
    except (LookupError, ValueError) as error:
        raise BadFile(f"{name}: its encoding cannot be read ({error}). Save it in UTF-8.") from error
    return _without_namespaces(root, name)


def _without_namespaces(root: Element, name: str) -> Element:
    level, local = [root], dict[str, str]()
    for _ in range(DEEPEST):
        below: list[Element] = []
        for element in level:
            tag = element.tag
            element.tag = local.get(tag) or local.setdefault(tag, tag.rpartition("}")[2])
            below += element[:]
        if not (level := below):
            return root
    raise BadFile(f"{name}: its XML is nested more than {DEEPEST} levels deep.")
