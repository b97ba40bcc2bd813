"""QTI 1.2 and 2.1, as one XML file or a zipped package."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element

from notions.errors import Refused
from notions.formats.archive import EMPTY_ZIP_START, LARGEST_ZIP, ZIP_START
from notions.formats.banks.bank import QuestionBank, Skipped
from notions.formats.banks.checking import add_question, skipping
from notions.formats.banks.passages import Passages, checked, under
from notions.formats.banks.pictures import Images
from notions.formats.banks.qti import qti12, qti21
from notions.formats.banks.qti.item import QtiItem
from notions.formats.banks.qti.package import Package, linked
from notions.formats.banks.xml_tree import read_xml
from notions.formats.faults import BadFile
from notions.formats.files import read_bytes

_UNNAMED_SECTION = re.compile(r"(main|root|default|section|part|group)?[ _]*(section)?[ _]*\d*", re.IGNORECASE)
_MISSING = "the package lists this file, but does not hold it."


def read_qti(path: Path) -> QuestionBank:
    reader = _Reader()
    if (data := read_bytes(path, LARGEST_ZIP)).startswith((ZIP_START, EMPTY_ZIP_START)):
        reader.read_package(Package(data, path))
    elif (root := read_xml(path)).tag in ("assessmentTest", "manifest"):
        raise BadFile(f"{path}: only lists questions that are in other files. Import the whole zip.")
    else:
        reader.read_document(root, "", Images(reader.bank.media))
    if not (reader.bank.found or reader.bank.skipped):
        raise BadFile(f"{path}: holds no QTI 1.2 or 2.1 questions.")
    return reader.bank


class _Reader:
    def __init__(self) -> None:
        self.bank = QuestionBank()
        self._chapters: dict[str, str] = {}  # of QTI 2.1 items, by file
        self._homes: dict[tuple[str | None, str | None], str] = {}  # the file of each QTI 1.2 quiz's items
        self._pools: set[str | None] = set()
        self._drawn_from: list[tuple[str, str]] = []  # each place that borrows questions, and from which ident
        self._count = 0
        self._passages = Passages(self.bank)
        self._package: Package | None = None
        self._rubrics: dict[str, str] = {}  # what the section of each QTI 2.1 item says to the candidate, by file

    def read_package(self, package: Package) -> None:
        self._package = package
        listed: list[str] = []
        spans: dict[str, range] = {}
        # Canvas writes each quiz twice in a course's export, and only the .qti copy has every kind of question.
        for name in package.ending_in(".qti") + package.ending_in(".xml", ".dat"):
            try:
                root = package.document(name)
            except BadFile as error:
                self.bank.skipped.append(Skipped(name, str(error).removeprefix(name).lstrip(",: ")))
                continue
            if root is not None:
                first = len(self.bank.found)
                listed += self._files_listed(root, name)
                self.read_document(root, name, self._images(name))
                spans[name] = range(first, len(self.bank.found))
        self.bank.skipped += [Skipped(name, _MISSING) for name in dict.fromkeys(listed) if name not in package]
        self.bank.skipped += [
            Skipped(name, "it is a zip in a zip. Import it alone.") for name in package.ending_in(".zip")
        ]
        self._list_missing_pools()
        self._arrange(spans)

    def read_document(self, root: Element, name: str, images: Images) -> None:
        self._count = 0
        if root.tag == "assessmentItem":
            self._add(qti21.read_item, root, name, "", images)
        elif root.tag == "questestinterop":
            self._read_group(root, name, "", None, images)
            self._passages.end()
            if not name:
                self._list_missing_pools()
        elif root.tag == "qti-assessment-item":
            self.bank.skipped.append(Skipped(name or "question 1", "it is QTI 3. Export it as QTI 2.1."))

    def _read_group(self, group: Element, name: str, chapter: str, quiz: str | None, images: Images) -> None:
        self._pools.add(group.get("ident"))
        has_parts = len(group.findall("section")) > 1
        for child in group:
            title = child.get("title", "").strip()
            if child.tag == "item":
                self._pools.add(ident := child.get("ident"))
                is_copy = name.endswith("assessment_qti.xml") and self._homes.get((quiz, ident), "").endswith(".qti")
                if not is_copy:
                    self._homes[quiz, ident] = name
                    self._add(qti12.read_item, child, name, chapter, images)
            elif child.tag in ("assessment", "objectbank"):
                self._passages.end()
                title = title or qti12.metadata(child.find("qtimetadata")).get("bank_title", "")
                self._read_group(child, name, title, child.get("ident"), images)
            elif child.tag == "section":
                # A section that draws a few of its questions at random is a pool, not a topic.
                is_topic = child.find("selection_ordering//selection_number") is None and (has_parts or not chapter)
                is_named = is_topic and not _UNNAMED_SECTION.fullmatch(title)
                if is_named:
                    self._passages.end()
                if (shown := child.find("presentation_material")) is not None:
                    place = ", ".join(filter(None, [name, f"section {title or child.get('ident', '')}"[:80]]))
                    self._passages.begin(place, partial(qti12.read_passage, shown, images))
                self._read_group(child, name, title if is_named else chapter, quiz, images)
                if is_named or shown is not None:
                    self._passages.end()
            else:
                links = [
                    child.get("linkrefid") or child.get("item_ref"),
                    *(e.text for e in child.iter("sourcebank_ref")),
                ]
                place = ", ".join(filter(None, [name, f"section {group.get('title') or group.get('ident', '')}"[:80]]))
                self._drawn_from += [(place, link.strip()) for link in links if link]

    def _add(
        self, read: Callable[[Element, Images], QtiItem], source: Element, name: str, chapter: str, images: Images
    ) -> None:
        self._count += 1
        ident, title = source.get("ident") or source.get("identifier", ""), " ".join(source.get("title", "").split())
        place = name if name and read is qti21.read_item else f"{name}, question {self._count}".lstrip(", ")
        with skipping(self.bank, where := f"{place} ({title[:60]})" if title else place):
            if source.tag == "item" and qti12.is_passage(source):
                self._passages.begin(where, lambda: qti12.read_passage(source.findall("presentation")[0], images))
                return
            item = read(source, images)
            question = replace(item.question(ident, chapter), hints=item.hints, passage=self._stimuli(source, name))
            add_question(self.bank, where, question, item.notes, item.shuffle)

    def _stimuli(self, item: Element, name: str) -> str:
        """The passages that a QTI 2.1 item names."""
        texts = []
        for path in (linked(name, link) for link in item.findall("assessmentStimulusRef")):
            root = self._package.document(path) if self._package and path in self._package else None
            if root is None or (body := root.find("stimulusBody")) is None:
                raise Refused(f"its passage is in “{path[:60]}”, which is not in the file. Import the whole zip.")
            texts.append(qti21.read_stimulus(body, self._images(path)))
        return "\n\n".join(filter(None, texts))

    def _images(self, name: str) -> Images:
        return Images(self.bank.media, partial(self._package.image, name)) if self._package else Images(self.bank.media)

    def _files_listed(self, root: Element, name: str) -> list[str]:
        if root.tag == "manifest":
            resources = [each for each in root.iter("resource") if "qti" in each.get("type", "")]
            links = [each if each.get("href") else each.find("file") for each in resources]
            return [linked(name, link) for link in links if link is not None]
        if root.tag not in ("assessmentTest", "assessmentSection"):
            return []
        sections = [each for each in root.iter("assessmentSection") if each.find("assessmentItemRef") is not None]
        listed = []
        for section in sections:
            is_topic = len(sections) > 1 and not _UNNAMED_SECTION.fullmatch(section.get("title", ""))
            rubric, blocks = "", filter(qti21.is_for_students, section.findall("rubricBlock"))
            with skipping(self.bank, f"{name}, the text of section {section.get('identifier', '')}"[:200]):
                rubric = checked(
                    "\n\n".join(qti21.read_stimulus(each, self._images(name)) for each in blocks), self.bank
                )
            for link in section.findall("assessmentItemRef"):
                listed.append(linked(name, link))
                self._rubrics.setdefault(listed[-1], rubric)
                self._chapters.setdefault(listed[-1], (section if is_topic else root).get("title", "").strip())
        return listed

    def _list_missing_pools(self) -> None:
        reason = "it draws questions from “{}”, which is not in the file. Export that bank too."
        missing = ((place, ident) for place, ident in self._drawn_from if ident not in self._pools)
        self.bank.skipped += [Skipped(place, reason.format(ident[:60])) for place, ident in missing]

    def _arrange(self, spans: dict[str, range]) -> None:
        """Gives questions their test's chapters, passages and order. It comes last: a test may follow its items."""
        found, self.bank.found = self.bank.found, []
        for name in dict.fromkeys([*self._chapters, *spans]):
            for each in (under(self._rubrics.get(name, ""), found[index]) for index in spans.get(name, ())):
                chapter = self._chapters.get(name)
                self.bank.found.append(
                    replace(each, question=replace(each.question, chapter=chapter)) if chapter else each
                )
