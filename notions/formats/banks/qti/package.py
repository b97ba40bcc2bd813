"""A zipped QTI package: which of its files hold questions, and where their images are."""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from posixpath import basename
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from notions.formats.archive import Archive, beside
from notions.formats.banks.xml_tree import LARGEST_XML, parse_xml
from notions.formats.images import LARGEST_IMAGE
from notions.formats.names import in_natural_order

_FILE_BASE = re.compile(r"\$IMS[-_]CC[-_]FILE_?BASE\$/?")
_ROOTS = re.compile(
    rb"<(?:\w+:)?(?:questestinterop|assessment(?:Item|Test|Section|Stimulus)|qti-assessment-item|manifest)\b"
)


class Package:
    def __init__(self, data: bytes, path: Path) -> None:
        self._archive = Archive(data, path)

    def __contains__(self, name: str) -> bool:
        return name in self._archive

    def ending_in(self, *suffixes: str) -> list[str]:
        names = (name for name in self._archive.names if name.lower().endswith(suffixes))
        return sorted(names, key=in_natural_order)

    def document(self, name: str) -> Element | None:
        """The member's XML, or None if it is not a QTI document."""
        data = self._archive.read(name, LARGEST_XML)
        return parse_xml(data, name) if _ROOTS.search(data[:100_000].replace(b"\0", b"")) else None

    def image(self, member: str, address: str) -> bytes | None:
        """Looks beside `member`, then for the one file whose path ends the same, since exporters move roots."""
        address = _FILE_BASE.sub("", address.replace("\\", "/")).partition("?")[0]
        ending = "/" + beside("", address).lstrip("./").casefold()
        alike = (name for name in self._by_file_name[basename(ending)] if f"/{name.casefold()}".endswith(ending))
        found = [near] if (near := beside(member, address)) in self._archive else list(alike)
        return self._archive.read(found[0], 2 * LARGEST_IMAGE) if len(found) == 1 else None

    @cached_property
    def _by_file_name(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for name in self._archive.names:
            names[basename(name).casefold()].append(name)
        return names


def linked(member: str, link: Element) -> str:
    return beside(member, unquote(link.get("href", "")).replace("\\", "/"))
