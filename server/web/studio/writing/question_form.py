"""Converts between a question and its form. Whatever the author did not change is kept exactly."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django import forms
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import QueryDict
from django.utils.translation import gettext, gettext_lazy

from notions.course.numbers import read_number
from notions.course.question import Choice, Kind, Question
from notions.errors import Refused
from notions.formats.cross_references import with_order
from notions.formats.names import LONGEST_ID, checked
from notions.formats.question_rules import LONGEST_TEXT, STEP_KINDS, exact_number
from notions.formats.variants.making import with_variants
from notions.plain import folded
from server.courses.models import Course
from server.web.studio.writing.gap_rows import GAP_KINDS, gaps_of, row_of
from server.web.studio.writing.help_rows import HelpRows
from server.web.studio.writing.marking_fields import MarkingFields, drawn_marking, typed_marking
from server.web.studio.writing.rows import BLANK_ROWS, FAMILY, MOST_ROWS, filled, read_rows, with_pasted
from server.web.studio.writing.text_input import Prose, form_faults, tidy, written_number

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

KINDS: dict[Kind, "StrOrPromise"] = {
    "single": gettext_lazy("One right choice"),
    "multiple": gettext_lazy("Several right choices"),
    "truefalse": gettext_lazy("True or false"),
    "numeric": gettext_lazy("A typed number"),
    "short": gettext_lazy("A typed word or phrase"),
    "expression": gettext_lazy("Typed algebra"),
    "matching": gettext_lazy("Matching pairs"),
    "gaps": gettext_lazy("A text with gaps"),
    "ordering": gettext_lazy("Putting in order"),
    "card": gettext_lazy("A recall card"),
}
_SHUFFLE = {"auto": None, "written": False, "all": True}
_ORDERS = {
    "auto": gettext_lazy("Shuffled, but “none of these” and its like stay in place"),
    "written": gettext_lazy("As written"),
    "all": gettext_lazy("All shuffled"),
}


def _prose(label: "StrOrPromise", rows: int) -> Prose:
    return Prose(label=label, required=False, widget=forms.Textarea({"rows": rows, "dir": "auto", "data-markdown": ""}))


class QuestionForm(MarkingFields):
    """`base` is the question that the form was drawn from: a blank one, if it is new."""

    gap_kinds = GAP_KINDS
    kind = forms.ChoiceField(label=gettext_lazy("Kind"), choices=KINDS)
    chapter = forms.CharField(label=gettext_lazy("Chapter"), max_length=LONGEST_ID, strip=False)
    text = _prose(gettext_lazy("Question"), 3)
    explanation = _prose(gettext_lazy("Explanation"), 2)
    passage = _prose(gettext_lazy("Passage"), 4)
    variables = Prose(
        label=gettext_lazy("Variables"),
        required=False,
        widget=forms.Textarea({"rows": 3, "spellcheck": "false", "placeholder": "a = 2 to 9\nb = 2 to 9\nwhere a > b"}),
    )
    for_all = forms.BooleanField(required=False, initial=True)
    after = forms.CharField(label=gettext_lazy("Comes after"), max_length=LONGEST_ID, required=False)
    pasted = Prose(required=False, widget=forms.Textarea({"rows": 4, "dir": "auto"}))
    tolerance = forms.CharField(label=gettext_lazy("Give or take"), required=False)
    difficulty = forms.ChoiceField(
        label=gettext_lazy("Difficulty"),
        choices={"easy": gettext_lazy("Easy"), "medium": gettext_lazy("Medium"), "hard": gettext_lazy("Hard")},
    )
    order = forms.ChoiceField(label=gettext_lazy("Order of the choices"), choices=_ORDERS)
    reserved = forms.BooleanField(required=False)
    sealed = forms.BooleanField(required=False)
    other_notion = forms.CharField(label=gettext_lazy("Another notion, by its name"), required=False)

    def __init__(self, course: Course, base: Question, data: QueryDict | None = None) -> None:
        self.course, self.base = course, base
        self._written = base = base.as_written
        self._drawn = {
            name: getattr(base, name)
            for name in (
                "kind",
                "chapter",
                "text",
                "explanation",
                "difficulty",
                "reserved",
                "sealed",
                "passage",
                "after",
            )
        }
        self._drawn |= {"order": _order_of(base), "tolerance": written_number(base.tolerance, course.language)}
        self._drawn |= drawn_marking(base.marking) | {"variables": self.base.variables}
        super().__init__(data, initial=self._drawn)
        self._drawn_rows = shown_rows(base, course.language)
        self.help = HelpRows(base, data, course.language)
        if data is None:
            self.rows = BLANK_ROWS | ({FAMILY[base.kind]: self._drawn_rows} if self._drawn_rows else {})
            self.notions = list(base.notions)
        else:
            self.rows = {family: read_rows(data, family) or blank for family, blank in BLANK_ROWS.items()}
            self.notions = [tidy(notion) for notion in data.getlist("notions")]

    @property
    def step_kinds(self) -> dict[Kind, "StrOrPromise"]:
        return {kind: words for kind, words in KINDS.items() if kind in STEP_KINDS}

    @property
    def family(self) -> str:
        return FAMILY.get(self["kind"].value(), "choice")

    @property
    def takes_several_keys(self) -> bool:
        """Whether to show checkboxes. Also true if several are ticked by mistake, which radio buttons would hide."""
        return self["kind"].value() == "multiple" or sum(row.correct for row in self.rows[self.family]) > 1

    def read(self) -> tuple[Question, list[str]]:
        """The question as far as it can be read, and what stops it from being saved at all."""
        self._refusals = form_faults(self)
        typed = self._drawn | self.cleaned_data
        hints, steps = self.help.read(self._refusals)
        question = replace(
            self._written,
            **{name: typed[name] for name in ("kind", "chapter", "difficulty", "reserved", "sealed", "after")},
            passage=_kept(self._written.passage, typed["passage"]),
            gaps=self._gaps() if typed["kind"] == "gaps" else (),
            hints=hints,
            steps=steps,
            text=_kept(self._written.text, typed["text"]),
            explanation=_kept(self._written.explanation, typed["explanation"]),
            choices=() if typed["kind"] == "gaps" else self._choices(typed),
            tolerance=self._tolerance(typed["tolerance"]) if typed["kind"] == "numeric" else 0.0,
            marking=typed_marking(typed),
            notions=self._notions(typed.get("other_notion", "")),
        )
        texts = [*question.texts, *(choice.text for each in question.keyed for choice in each.choices)]
        most = MOST_ROWS[FAMILY[question.kind]]
        if any(len(text) > LONGEST_TEXT for text in texts) or len(question.choices or question.gaps) > most:
            self._refusals.append(
                gettext("A question holds at most %(most)s choices, and %(longest_text)s characters in each text.")
                % {"most": most, "longest_text": intcomma(LONGEST_TEXT)}
            )
            question = replace(question, passage="", gaps=(), hints=(), steps=())
            return replace(question, text=question.text[:LONGEST_TEXT], explanation="", choices=()), self._refusals
        question, variables = self._ordered(question, typed["order"]), _kept(self.base.variables, typed["variables"])
        if (question, variables) == (self._written, self.base.variables):
            return self.base, self._refusals
        return with_variants(question, variables, self.course.language), self._refusals

    def _gaps(self) -> tuple[Question, ...]:
        try:
            return gaps_of(self.rows["gap"], self._written.gaps, self.course.language)
        except Refused as error:
            self._refusals.append(str(error))
            return self._written.gaps

    def _choices(self, typed: dict[str, Any]) -> tuple[Choice, ...]:
        rows = self.rows[family := FAMILY[typed["kind"]]]
        try:
            rows = rows if family == "truth" else with_pasted(rows, family, typed["pasted"])
        except Refused as error:
            self._refusals.append(str(error))
        # Stored words may have spaces or line ends that a browser does not send back, and they name a choice.
        untouched = [Choice(tidy(c.text), c.correct, tidy(c.feedback), tidy(c.match)) for c in self._drawn_rows]
        if typed["kind"] == self._written.kind and rows == untouched:
            return self._written.choices
        drawn = zip(self._drawn_rows, self._written.choices, strict=False)  # gaps have rows, but are no choices
        is_alike = (typed["kind"] == "numeric") == (self._written.kind == "numeric")
        before = {tidy(row.text): choice for row, choice in drawn if is_alike}
        return tuple(filter(None, (self._choice(row, before.get(row.text), typed["kind"]) for row in filled(rows))))

    def _choice(self, row: Choice, before: Choice | None, kind: Kind) -> Choice | None:
        if before:
            return Choice(
                before.text, row.correct, _kept(before.feedback, row.feedback), _kept(before.match, row.match)
            )
        try:
            return replace(row, text=exact_number(row.text, self.course.language)) if kind == "numeric" else row
        except Refused as error:
            self._refusals.append(str(error))
            return None

    def _tolerance(self, typed: str) -> float:
        if typed == self._drawn["tolerance"]:
            return self._written.tolerance
        try:
            value = read_number(typed or "0", self.course.language)
        except Refused as error:
            self._refusals.append(gettext("Give or take: %(error)s") % {"error": error})
            return 0.0
        if value < 0:
            self._refusals.append(gettext("Give or take: type 0 or more."))
        return abs(float(value))

    def _notions(self, other: str) -> tuple[str, ...]:
        ticked = list(self.notions)
        if name := folded(other):
            notions = self.course.notions.values_list("key", "title")
            found = [key for key, title in notions if name in (folded(title), folded(key))]
            if len(found) != 1:
                other = other[:80]
                self._refusals.append(
                    gettext("Several notions are called “%(other)s”. The Notions page has their names and ids.")
                    % {"other": other}
                    if found
                    else gettext("No notion is called “%(other)s”. The Notions page has their names and ids.")
                    % {"other": other}
                )
            ticked += found[:1]
        return self._written.notions if set(ticked) == set(self._written.notions) else tuple(dict.fromkeys(ticked))

    def _ordered(self, question: Question, order: str) -> Question:
        base = self._written
        same_words = [choice.text for choice in question.choices] == [choice.text for choice in base.choices]
        if not (same_words and order == self._drawn["order"] and question.kind == base.kind):
            return with_order(_unordered(question), _SHUFFLE[order])
        pairs = zip(question.choices, base.choices, strict=True)
        return replace(question, choices=tuple(replace(new, pinned=old.pinned) for new, old in pairs))


def blank_question(id: str, chapter: str, kind: Kind = "single") -> Question:
    return Question(checked(id, "question's id"), chapter, kind, "", ())


def shown_rows(question: Question, language: str) -> list[Choice]:
    """The question's choices, with numbers written as the course's language writes them. Or a row for each gap."""
    if question.kind == "gaps":
        return [row_of(gap, language) for gap in question.gaps]
    if question.kind != "numeric":
        return list(question.choices)
    return [replace(choice, text=written_number(choice.text, language)) for choice in question.choices]


def _kept(stored: str, typed: str) -> str:
    return stored if tidy(stored) == typed else typed


def _unordered(question: Question) -> Question:
    return replace(question, order="shuffled", choices=tuple(replace(c, pinned=False) for c in question.choices))


def _order_of(question: Question) -> str:
    found = (name for name, shuffle in _SHUFFLE.items() if with_order(_unordered(question), shuffle) == question)
    return next(found, "auto" if question.order == "shuffled" else "written")
