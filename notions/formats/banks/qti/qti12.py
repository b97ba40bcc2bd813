"""An item of QTI 1.2, with Canvas's additions to the standard."""

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from notions.course.marking import Marking
from notions.course.question import Choice
from notions.errors import Refused
from notions.formats.banks.checking import BLANK
from notions.formats.banks.from_html import to_plain
from notions.formats.banks.gaps import place_of_gap
from notions.formats.banks.pictures import Images
from notions.formats.banks.qti.item import (
    ESSAY,
    LOST_FEEDBACK,
    MOST_LABELS,
    NO_KEY,
    SEVERAL_PARTS,
    QtiItem,
    value_of,
)
from notions.formats.banks.qti.numbers import Range, number, numeric_key
from notions.formats.banks.qti.qti12_gaps import item_of_blank
from notions.formats.banks.qti.qti12_material import RESPONSES, markdown_of, materials
from notions.formats.banks.qti.qti12_scoring import asked_for, best_choices, best_rules, best_set, ranges_of, rules_of

_REFUSED_TYPES = {
    **dict.fromkeys(("essay_question", "file_upload_question", "cc.essay.v0p1", "essay", "long answer"), ESSAY),
    "categorization_question": "it sorts answers into groups, which Cinq has no kind of question for.",
}
_TYPE_LABELS = ("question_type", "cc_profile", "qmd_questiontype")
_BLANK_TYPES = ("fill_in_multiple_blanks_question", "multiple_dropdowns_question")
_TYPED = ("response_str", "response_num")
_GENERAL = ("general_fb", "solution")


def read_item(source: Element, images: Images) -> QtiItem:
    return _Reader(source, QtiItem(images)).read()


def is_passage(source: Element) -> bool:
    """Whether the item has a text and nothing to answer."""
    is_refused = any(label.lower() in _REFUSED_TYPES for label in metadata(source.find("itemmetadata")).values())
    return (
        not is_refused
        and source.find("presentation") is not None
        and not any(e.tag in RESPONSES for e in source.iter())
    )


def read_passage(holder: Element, images: Images) -> str:
    return markdown_of(list(materials(holder)), images)


def metadata(holder: Element | None) -> dict[str, str]:
    fields = () if holder is None else holder.iter("qtimetadatafield")
    return {field.findtext("fieldlabel", "").strip(): field.findtext("fieldentry", "").strip() for field in fields}


class _Reader:
    def __init__(self, source: Element, item: QtiItem) -> None:
        self._source, self._item = source, item
        about = metadata(source.find("itemmetadata"))
        self._type = next((about[label].lower() for label in _TYPE_LABELS if label in about), "")
        self._rules = rules_of(source)
        self._hints = _take_hints(source)
        self._feedback = {each.get("ident", ""): each for each in source.findall("itemfeedback")}
        self._shown: dict[str, str] = {}

    def read(self) -> QtiItem:
        presentation = self._source.find("presentation")
        if self._type in _REFUSED_TYPES or presentation is None:
            raise Refused(_REFUSED_TYPES.get(self._type, "it has no text."))
        responses = [each for each in presentation.iter() if each.tag in RESPONSES]
        if len(responses) > MOST_LABELS:
            raise Refused(SEVERAL_PARTS)
        parts = list(materials(presentation))
        written = " ".join(part.text or "" for part in parts)
        blanks = [blank for each in responses if (blank := _blank_of(each)) and blank in written]
        if len(responses) > 1 and ((blanks and not self._type) or self._type in _BLANK_TYPES):
            # Canvas asks nothing for a blank that has been taken out of the text.
            self._gaps([each for each in responses if _blank_of(each) in blanks])
            _fill_in(parts, {blank: place_of_gap(number) for number, blank in enumerate(blanks, 1)})
        elif len(responses) > 1 and all(each.tag in _TYPED for each in responses):
            self._gaps(responses)
            for place, response in enumerate(responses, 1):
                words = [part.text or "" for part in materials(response)]
                response.clear()
                response.tag, response.text = "mattext", f" {_with_place(' '.join(words), place)} "
            parts = [part for part in materials(presentation) if part.tag != "paragraph"]
        elif len(responses) > 1:
            self._match(responses)
        elif blanks:
            self._answer(responses[0])
            _fill_in(parts, {blanks[0]: BLANK})
        else:
            self._answer(responses[0], parts)
            parts = list(materials(presentation, inside=responses[0]))
        self._item.text = markdown_of(parts, self._item.images)
        self._explain()
        return self._item

    def _gaps(self, responses: list[Element]) -> None:
        if not responses:
            raise Refused("its text has none of its blanks.")
        for response in responses:
            self._item.gaps.append(gap := QtiItem(self._item.images, notes=self._item.notes))
            reader = _Reader(item_of_blank(self._source, response), gap)
            reader._answer(response)
            self._shown |= reader._shown

    def _answer(self, response: Element, stem: Iterable[Element] = ()) -> None:
        if response.get("rcardinality") == "Ordered" and response.tag not in _TYPED:
            tests = asked_for(best_rules(self._rules, self._item.notes)[0].condition)
            key = [value_of(test) for test in sorted(tests, key=lambda test: number(test.get("index", "0")))]
            self._item.order({ident: self._markdown(label) for ident, label in _labels(response).items()}, key)
        elif (calculated := self._source.find("itemproc_extension/calculated")) is not None:
            self._calculated(calculated, stem)
        elif response.tag in _TYPED:
            self._typed(response)
        elif response.find("render_choice") is None:
            raise Refused("it is answered by pointing or dragging, which Cinq has no kind of question for.")
        elif self._type == "fill_in_multiple_blanks_question":
            answers = (to_plain(" ".join(label.itertext())) for label in _labels(response).values())
            self._item.kind, self._item.choices = "short", [Choice(answer, True) for answer in answers if answer]
        else:
            self._choose(response)

    def _choose(self, response: Element) -> None:
        labels = _labels(response)
        several = response.get("rcardinality") == "Multiple" or self._type == "multiple_answers_question"
        right = (best_set if several else best_choices)(self._rules, list(labels), self._item.notes)
        on_pick = self._feedback_by_value() if self._feedback else {}
        last = self._rules[-1]
        on_wrong = last.feedback if last.is_catch_all and not several else []
        choices = [
            Choice(
                self._markdown(label),
                ident in right,
                self._said([*on_pick.get(ident, ()), *(() if ident in right else on_wrong)]),
            )
            for ident, label in labels.items()
        ]
        self._item.offer(choices, several=several)
        if any(render.get("shuffle") == "No" for render in response.findall("render_choice")):
            self._item.shuffle = False

    def _typed(self, response: Element) -> None:
        if not any(rule.rewards for rule in self._rules) and not self._type:
            raise Refused(f"{NO_KEY} An essay needs a person to mark it.")
        rules = best_rules(self._rules, self._item.notes)
        tests = [(test, rule) for rule in rules for test in asked_for(rule.condition)]
        is_number = any(fib.get("fibtype", "String") != "String" for fib in response.findall("render_fib"))
        if is_number or response.tag == "response_num" or any(test.tag[:5] in ("vargt", "varlt") for test, _ in tests):
            ranges = [each for rule in rules for each in ranges_of(rule.condition, self._said(rule.feedback))]
            self._item.kind = "numeric"
            self._item.choices, self._item.tolerance = numeric_key(ranges, self._item.notes)
            return
        if any(test.tag != "varequal" for test, _ in tests) or response.get("rcardinality") in ("Multiple", "Ordered"):
            raise Refused("it accepts answers by a pattern or in several parts, and Cinq compares whole answers.")
        if any(test.get("case") == "Yes" for test, _ in tests):
            self._item.marking = Marking(case=True)
        said = self._feedback_by_value()
        answers = ((value_of(test), said.get(value_of(test), []) + rule.feedback) for test, rule in tests)
        self._item.kind = "short"
        self._item.choices = [Choice(answer, True, self._said(idents)) for answer, idents in answers if answer]

    def _calculated(self, calculated: Element, stem: Iterable[Element]) -> None:
        """Canvas stores sets of values with their answers, so no formula need be worked out."""
        if (values := calculated.find("var_sets/var_set")) is None:
            raise Refused("its numbers are drawn at random, and the file holds no worked set of them.")
        _fill_in(stem, {f"[{each.get('name')}]": value_of(each).removesuffix(".0") for each in values.findall("var")})
        answer = number(values.findtext("answer"))
        tolerance = calculated.findtext("answer_tolerance", "").strip() or "0"
        margin = abs(number(tolerance.rstrip("%")) * (answer / 100 if tolerance.endswith("%") else 1))
        self._item.kind = "numeric"
        self._item.choices, self._item.tolerance = numeric_key([Range(answer - margin, answer + margin)], [])
        self._item.notes.append("Its numbers were drawn at random. It now always has the file's first set of them.")

    def _match(self, responses: list[Element]) -> None:
        keys: dict[str | None, set[str]] = {}
        for rule in self._rules:
            for test in asked_for(rule.condition) if rule.rewards else ():
                keys.setdefault(test.get("respident"), set()).add(value_of(test))
        pairs, offered = [], set[str]()
        for response in responses:
            labels = {ident: self._markdown(label) for ident, label in _labels(response).items()}
            prompt, key = self._markdown(response), keys.get(response.get("ident"), set())
            offered = offered or set(labels.values())
            # Parts with answers of their own are questions on one page, not things to match.
            if not labels or set(labels.values()) != offered or response.get("rcardinality", "Single") != "Single":
                raise Refused(SEVERAL_PARTS)
            if len(right := [labels[ident] for ident in key if ident in labels]) != 1:
                if not prompt and not key:
                    continue
                raise Refused(f"“{prompt[:40]}” has {'more than one' if right else 'no'} right match.")
            pairs.append((prompt, right[0]))
        pairs = [pair for pair in pairs if any(pair)]
        self._item.match(pairs, unused=len(offered - {"", *(match for _, match in pairs)}))

    def _feedback_by_value(self) -> dict[str, list[str]]:
        idents: dict[str, list[str]] = {}
        for rule in self._rules:
            if len(rule.condition) == 1 and rule.condition[0].tag == "varequal":
                idents.setdefault(value_of(rule.condition[0]), []).extend(rule.feedback)
        return idents

    def _said(self, idents: list[str]) -> str:
        if not idents:
            return ""
        general = self._general()
        return "\n\n".join(dict.fromkeys(filter(None, (self._show(each) for each in idents if each not in general))))

    def _general(self) -> list[str]:
        """The feedback that is shown whatever the answer."""
        first = self._rules[0] if self._rules else None
        always = first.feedback if first and first.is_catch_all and first.marks is None else []
        return list(dict.fromkeys([*always, *_GENERAL]))

    def _show(self, ident: str) -> str:
        if ident not in self._shown and ident in self._feedback:
            self._shown[ident] = self._if_readable(self._feedback[ident])
        return self._shown.get(ident, "")

    def _if_readable(self, feedback: Element) -> str:
        try:
            return self._markdown(feedback)
        except Refused as error:
            self._item.notes.append(f"Some feedback is left out: {error}")
            return ""

    def _explain(self) -> None:
        self._item.hints = tuple(filter(None, map(self._if_readable, self._hints)))
        self._item.explanation = "\n\n".join(filter(None, map(self._show, self._general())))
        if any(ident not in self._shown and "".join(each.itertext()).strip() for ident, each in self._feedback.items()):
            self._item.notes.append(LOST_FEEDBACK)

    def _markdown(self, holder: Element) -> str:
        return markdown_of(list(materials(holder)), self._item.images)


def _take_hints(source: Element) -> list[Element]:
    """Takes them out of the item's feedback, so that they are not shown as that too."""
    found = [(each, hint) for each in source.findall("itemfeedback") for hint in each.findall("hint")]
    for feedback, hint in found:
        feedback.remove(hint)
    return [material for _, hint in found for material in hint.findall("hintmaterial")]


def _labels(response: Element) -> dict[str, Element]:
    labels = list(response.iter("response_label"))
    by_ident = {label.get("ident", "").strip(): label for label in labels}
    if len(labels) > MOST_LABELS:
        raise Refused(f"it has {len(labels):,} choices, which is too many.")
    if len(by_ident) < len(labels):
        raise Refused("two of its choices have the same ident, so its key cannot be told.")
    return by_ident


def _with_place(words: str, place: int) -> str:
    """A response's own words, with its gap where they leave a blank, or else after them."""
    before, _, after = words.partition(BLANK)
    return f"{before.strip()} {place_of_gap(place)} {after.strip()}"


def _blank_of(response: Element) -> str:
    """How Canvas marks the response's place in the text."""
    prefix, _, name = response.get("ident", "").partition("_")
    return f"[{name}]" if prefix == "response" and name else ""


def _fill_in(parts: Iterable[Element], values: dict[str, str]) -> None:
    for part in parts:
        part.text = re.sub(r"\[[^][]*]", lambda mark: values.get(mark[0], mark[0]), part.text or "")
