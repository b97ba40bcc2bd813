"""What QTI files and spreadsheets say, read from their elements and cells. Nothing here uses Cinq's readers."""

import csv
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from banks_reference import Reading, reading
from defusedxml.ElementTree import fromstring
from python_calamine import CalamineWorkbook

_UNSHOWN = ("feedbackInline", "feedbackBlock", "rubricBlock", "simpleChoice", "simpleMatchSet", "annotation")


def in_qti(path: Path) -> Iterator[Reading]:
    """Items with one set of choices, one typed answer, or pairs to match."""
    for document in _documents(path):
        for node in (root := fromstring(document)).iter():
            node.tag = node.tag.rpartition("}")[2]
        for item in root.iter("item"):
            yield from _version_1(item)
        for item in root.iter("assessmentItem"):
            yield from _version_2(item)


def in_table(path: Path) -> Iterator[Reading]:
    """Tables with numbered choices, and a key that lists the right ones' numbers."""
    for headings, *rows in _sheets(path):
        text = next(place for place, name in enumerate(headings) if name in ("Question", "Hauptfrage"))
        key = next(place for place, name in enumerate(headings) if name in ("Key", "CORRECT", "WAHR"))
        choices = {name[-1]: place for place, name in enumerate(headings) if name[-1:].isdigit()}
        for row in (row for row in rows if row[text]):
            right = re.findall(r"\d", row[key].removesuffix(".0"))
            answers = [(row[at].removesuffix(".0"), float(n in right)) for n, at in choices.items() if row[at]]
            yield reading("multichoice", escape(row[text]), [(escape(words), share) for words, share in answers])


def _sheets(path: Path) -> list[list[list[str]]]:
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [list(csv.reader(file))]
    book = CalamineWorkbook.from_path(path)
    sheets = (book.get_sheet_by_name(name).to_python() for name in book.sheet_names)
    return [[list(map(str, row)) for row in rows] for rows in sheets if rows]


def _documents(path: Path) -> list[bytes]:
    if path.suffix != ".zip":
        return [path.read_bytes()]
    with ZipFile(path) as package:
        return [package.read(name) for name in package.namelist() if name.endswith(".xml") and "__MACOSX" not in name]


def _version_1(item: Element) -> Iterator[Reading]:
    shown = item.find("presentation")
    if shown is None:
        return
    responses = [node for node in shown.iter() if node.tag in ("response_lid", "response_str", "response_num")]
    earning = [rule for rule in item.iter("respcondition") if any(float(v.text or 0) > 0 for v in rule.iter("setvar"))]
    keys = [key for rule in earning for key in _required(rule)]
    labels = {label.get("ident"): _material(label) for label in shown.iter("response_label")}
    kind = "".join(entry.text or "" for entry in item.iter("fieldentry"))
    if not keys or "calculated" in kind:
        return
    if "matching_question" in kind:
        prompts = {response.get("ident"): _material(response) for response in responses}
        pairs = [(f"{prompts[key.get('respident')]}→{labels[key.text]}", 1.0) for key in keys]
        yield reading("matching", _material(shown, without="response_lid"), pairs)
    elif len(responses) == 1 and shown.find(".//render_choice") is not None:
        answers = [(words, float(any(key.text == id for key in keys))) for id, words in labels.items()]
        yield reading("truefalse" if "true_false" in kind else "multichoice", _material(shown), answers)
    elif len(responses) == 1:
        typed = [(key.text or "", 1.0) for key in keys]
        yield reading("numerical" if "numerical" in kind else "shortanswer", _material(shown), typed)


def _required(condition: Element) -> Iterator[Element]:
    for child in condition:
        if child.tag == "varequal":
            yield child
        elif child.tag != "not":
            yield from _required(child)


def _material(node: Element, without: str = "response_label") -> str:
    if node.tag in ("mattext", "matemtext"):
        return node.text or ""
    return "".join(_material(child, without) for child in node if child.tag != without)


def _version_2(item: Element) -> Iterator[Reading]:
    asked, body = [node for node in item.iter() if node.tag.endswith("Interaction")], item.find("itemBody")
    keys = [(value.text or "").strip() for value in item.findall("responseDeclaration/correctResponse/value")]
    if len(asked) != 1 or not keys or body is None:
        return
    named = {node.get("identifier", ""): _words(node) for node in asked[0].iter() if node.tag.endswith("Choice")}
    match asked[0].tag:
        case "choiceInteraction":
            yield reading("multichoice", _words(body), [(words, float(id in keys)) for id, words in named.items()])
        case "textEntryInteraction":
            yield reading("shortanswer", _words(body), [(key, 1.0) for key in keys])
        case "matchInteraction":
            yield reading("matching", _words(body), [("→".join(map(named.__getitem__, k.split())), 1.0) for k in keys])


def _words(node: Element) -> str:
    inner = (("" if child.tag in _UNSHOWN else _words(child)) + escape(child.tail or "") for child in node)
    return escape(node.text or "") + "".join(inner)
