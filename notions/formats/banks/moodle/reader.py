"""Moodle XML."""

from dataclasses import replace
from functools import partial
from xml.etree.ElementTree import Element, tostring

from notions.course.marking import Marking
from notions.course.question import Choice, Question
from notions.errors import Refused
from notions.formats.banks import moodle_rules
from notions.formats.banks.bank import QuestionBank
from notions.formats.banks.checking import add_question, refuse_too_many, skipping
from notions.formats.banks.moodle.calculated import CalculatedTexts, rounding
from notions.formats.banks.moodle.gaps import (
    OTHER_GAP,
    cloze_gaps,
    is_one_question,
    whole_cloze,
    with_gap,
    with_missing_words,
)
from notions.formats.banks.passages import Passages
from notions.formats.banks.pictures import Images, from_base64
from notions.formats.question_rules import true_or_false

_NO = ("0", "false")
_TRUTHS = {
    **dict.fromkeys(("true", "vrai", "verdadero", "verdadeiro", "vero", "wahr", "waar"), True),
    **dict.fromkeys(("false", "faux", "falso", "falsch", "onwaar"), False),
}
_REASONS = {
    "essay": moodle_rules.ESSAY,
    **dict.fromkeys(
        ("ddimageortext", "ddmarker"), "it is answered by dragging onto an image, which Cinq does not have."
    ),
}


def read_moodle_xml(root: Element, language: str = "en") -> QuestionBank:
    refuse_too_many(sum(node.get("type") != "category" for node in root.iter("question")))
    bank, chapter, number = QuestionBank(), "", 0
    passages = Passages(bank)
    for node in root.iter("question"):
        if node.get("type") == "category":
            passages.end()
            chapter = moodle_rules.chapter_of(_text(node.find("category")).strip())
            continue
        number += 1
        name = " ".join(_text(node.find("name")).split())
        where = f"question {number} ({name[:60]})" if name else f"question {number}"
        with skipping(bank, where):
            blank = Question(node.findtext("idnumber", "").strip() or name, chapter, "single", "", ())
            tags = [_text(tag).strip() for holder in node.findall("tags") for tag in holder]
            if node.get("type") == "description":
                passages.begin(where, partial(_Reader(node, bank, language).stem, _text(node.find("questiontext"))))
            elif node.get("type") in ("cloze", "multianswer"):
                blank = moodle_rules.with_tags(blank, tags)
                _add_cloze(bank, where, blank, node, language, is_gaps=moodle_rules.GAPS_TAG in tags)
            else:
                reader = (_Calculated if node.get("type", "").startswith("calculated") else _Reader)(
                    node, bank, language
                )
                in_order = node.findtext("shuffleanswers", "").strip().lower() in _NO
                shuffle = False if in_order and moodle_rules.PINNED_TAG not in tags else None
                question = moodle_rules.with_tags(reader.question(blank), tags)
                add_question(bank, where, question, reader.texts.notes, shuffle, reader.variables, language)
    passages.end()
    return bank


def _add_cloze(bank: QuestionBank, where: str, blank: Question, node: Element, language: str, *, is_gaps: bool) -> None:
    """One gap makes a plain question. So does each gap of a cloze question that no text with gaps could hold."""
    gaps = list(cloze_gaps(written := _text(node.find("questiontext"))))
    if (is_gaps or len(gaps) > 1) and is_one_question([type for _, type, _ in gaps]):
        reader = _Reader(node, bank, language)
        question = whole_cloze(blank, written, reader.stem, reader.texts, language)
        add_question(bank, where, replace(question, explanation=reader.feedback("generalfeedback")), reader.texts.notes)
        return
    for number, (text, type, answers) in enumerate(gaps, 1):
        reader = _Reader(node, bank, language)
        place, id, notes = where, blank.id, reader.texts.notes
        if len(gaps) > 1:
            place, id = f"{where}, gap {number}", id and f"{id} gap {number}"
            notes.append(f"Each of its {len(gaps)} gaps is now a question, which shows the others as {OTHER_GAP}.")
        with skipping(bank, place):
            question = replace(blank, id=id, text=reader.stem(text), explanation=reader.feedback("generalfeedback"))
            question = with_gap(reader.with_hints(question), type, answers, reader.texts, language)
            add_question(bank, place, question, notes, None if type.endswith("S") else False)


class _Reader:
    def __init__(self, node: Element, bank: QuestionBank, language: str) -> None:
        self.texts = moodle_rules.Texts(Images(bank.media, self._file))
        self._node = node
        self._language = language
        self._part = node  # the element being read; its files come first, as names may repeat

    @property
    def variables(self) -> str:
        return ""

    def question(self, blank: Question) -> Question:
        node, notes, blank = self._node, self.texts.notes, self.with_hints(blank)
        type, written = node.get("type", ""), _text(node.find("questiontext"))
        kind, tolerance = blank.kind, 0.0
        match type:
            case "multichoice" | "multichoiceset" | "oumultiresponse":
                single = type == "multichoice" and node.findtext("single", "").strip().lower() not in _NO
                kind, choices = moodle_rules.picked(self._answers(shown=True), notes, single=single)
            case "truefalse":
                kind, choices = "truefalse", self._true_or_false()
            case "shortanswer":
                counts_case = node.findtext("usecase", "").strip() == "1"
                kind, choices = "short", moodle_rules.typed(self._answers(), notes, counts_case=counts_case)
                blank = replace(blank, marking=Marking(case=counts_case or None))
            case "numerical":
                kind, (choices, tolerance) = "numeric", moodle_rules.numeric(self._answers(), notes, self._language)
                blank = replace(blank, marking=moodle_rules.unit_of(node, notes))
            case "matching" | "match" | "ddmatch":
                kind, choices = (
                    "matching",
                    moodle_rules.matched(list(map(self._pair, node.findall("subquestion"))), notes),
                )
            case "ordering":  # Moodle goes by the order of the file, whatever the marks
                kind, choices = "ordering", tuple(Choice(self._shown(each), True) for each in node.findall("answer"))
            case "gapselect" | "ddwtos":
                explained = replace(blank, explanation=self.feedback("generalfeedback"))
                return with_missing_words(explained, node, written, self.texts)
            case _:
                raise Refused(_REASONS.get(type, f"it is of the kind “{type[:40]}”, which Cinq does not have."))
        text, explanation = self.stem(written), self.feedback("generalfeedback")
        return replace(blank, kind=kind, text=text, choices=choices, explanation=explanation, tolerance=tolerance)

    def stem(self, written: str) -> str:
        text = self._shown(self._node.find("questiontext"), written)
        if image := self._node.findtext("image", "").strip():  # Moodle 1.9 kept one beside the text
            return f"{text}\n\n{self.texts.images.markdown(image)}"
        return text

    def feedback(self, tag: str, parent: Element | None = None) -> str:
        part = (self._node if parent is None else parent).find(tag)
        return "" if part is None else self._said(part)

    def with_hints(self, question: Question) -> Question:
        return replace(question, hints=tuple(filter(None, map(self._said, self._node.findall("hint")))))

    def _said(self, part: Element) -> str:
        self._part = part
        return self.texts.feedback(_text(part), self._format(part))

    def _shown(self, part: Element | None, written: str | None = None) -> str:
        if part is None:
            return ""
        self._part = part
        return self.texts.shown(_text(part) if written is None else written, self._format(part))

    def _format(self, part: Element) -> str:
        stem = self._node.find("questiontext")
        return part.get("format") or ("" if stem is None else stem.get("format", ""))

    def _answers(self, *, shown: bool = False) -> list[moodle_rules.MarkedAnswer]:
        return [
            moodle_rules.MarkedAnswer(
                self._shown(part) if shown else moodle_rules.to_type(_text(part), part.get("format", "")),
                # Before Moodle 1.6 the mark was an element, and a share of one.
                moodle_rules.mark_of(part.get("fraction") or "0")
                or 100 * moodle_rules.mark_of(part.findtext("fraction") or "0"),
                self.feedback("feedback", part),
                part.findtext("tolerance", "").strip(),
            )
            for part in self._node.findall("answer")
        ]

    def _true_or_false(self) -> tuple[Choice, ...]:
        answers = self._answers()
        sides = {_TRUTHS.get(answer.text.lower()): answer for answer in answers}
        if None in sides or len(sides) < len(answers):
            raise Refused("its answers are not “true” and “false”, so the key is not certain.")
        keys = [side for side, answer in sides.items() if answer.mark == 100]
        if len(keys) != 1:
            raise Refused("one of “true” and “false” must earn full marks, and only one.")
        return true_or_false(bool(keys[0]), *(sides[side].feedback if side in sides else "" for side in (True, False)))

    def _pair(self, part: Element) -> tuple[str, str]:
        answer = part.find("answer")
        return self._shown(part), self.texts.shown(_text(answer), "" if answer is None else answer.get("format", ""))

    def _file(self, address: str) -> bytes | None:
        path = address.removeprefix("@@PLUGINFILE@@").partition("?")[0].lstrip("/")
        for file in (*self._part.findall("file"), *self._node.iter("file")):
            if f"{file.get('path', '/')}{file.get('name')}".lstrip("/") == path:
                return from_base64(file.text or "")
        old = self._node.findtext("image_base64")
        return from_base64(old) if old and address == self._node.findtext("image", "").strip() else None


class _Calculated(_Reader):
    texts: CalculatedTexts

    def __init__(self, node: Element, bank: QuestionBank, language: str) -> None:
        super().__init__(node, bank, language)
        self.texts = CalculatedTexts(self.texts.images)
        self.texts.read_datasets(node)

    @property
    def variables(self) -> str:
        return self.texts.variables

    def question(self, blank: Question) -> Question:
        node, notes = self._node, self.texts.notes
        text, explanation = self.stem(_text(node.find("questiontext"))), self.feedback("generalfeedback")
        blank = replace(self.with_hints(blank), text=text, explanation=explanation)
        if node.get("type") != "calculatedmulti":
            keys = self.texts.keys(node, self._answers())
            return replace(blank, kind="numeric", choices=keys, marking=moodle_rules.unit_of(node, notes))
        self.texts.style = next(map(rounding, node.findall("answer")), self.texts.style)
        single = node.findtext("single", "").strip().lower() not in _NO
        kind, choices = moodle_rules.picked(self._answers(shown=True), notes, single=single)
        return replace(blank, kind=kind, choices=choices)


def _text(part: Element | None) -> str:
    """An element's text. Files made by hand may lack the <text>, or have HTML in it as elements."""
    if part is None:
        return ""
    if (text := part.find("text")) is None:
        return part.text or ""
    if not len(text):
        return text.text or ""
    return tostring(text, "unicode", method="html").partition(">")[2].rpartition("</text>")[0]
