"""Marks typed maths: right when it says the same as the key, in the form that is asked for."""

import re
from fractions import Fraction

from notions.course.marking import RIGHT, WRONG, Mark, Marking, copied, not_in_form
from notions.course.question import Question
from notions.course.typed.copying import is_copied
from notions.course.typed.quantities import mark_figures
from notions.course.typed.readings import readings
from notions.errors import Refused
from notions.maths.characters import plain_characters
from notions.maths.equivalence import are_equivalent, items_of, solved_parts, unlabelled
from notions.maths.forms import is_in_form, is_left_uncancelled, is_solved
from notions.maths.sampling import value_of
from notions.maths.tokens import FUNCTIONS, GREEK
from notions.maths.tree import Tree, substituted
from notions.maths.units import read_unit

_KNOWN_WORDS = re.compile(rf"\\[a-zA-Z]+| (?:or|and) |{'|'.join(sorted({*FUNCTIONS, *GREEK}, key=len)[::-1])}")


def mark(question: Question, typed: str, language: str) -> Mark:
    keys = [choice.text for choice in question.choices if choice.correct]
    try:
        wanted = [tree for key in keys for tree in readings(key, language, is_key=True)]
        given = readings(typed, language)
    except Refused:
        return RIGHT if typed in keys else WRONG
    best = WRONG
    for key in wanted:
        for tree in given:
            found = _mark(question, key, tree if question.marking.case else _in_case_of(key, tree), language)
            if found == RIGHT:
                return RIGHT
            best = found if best == WRONG else best
    return best


def is_algebraic(key: str) -> bool:
    """Whether a key that came as text is maths with a letter or a root in it, and not a word, a unit or a formula."""
    text = plain_characters(key)
    letters = _KNOWN_WORDS.sub(" ", text)
    longest = max(map(len, re.findall(r"[^\W\d_]+", letters)), default=0)
    is_marked = bool(re.search(r"[=<>≤≥√π]|\\[a-z]|^\$.+\$$|\b(sqrt|sin|cos|tan|ln|log) ?\(", text))
    if not is_marked:
        unit = re.sub(r"^[\d.,-]+ ?", "", text)
        is_measure = read_unit(unit) and re.search(r"[a-z]{2}|/[a-z]", unit)
        is_worked = re.search(r"[\w)|] ?[+*/^(-] ?[\w(-]|\)\(|^-\d*[a-z]$|^\|.+\|$|^\d+(?![ghlmst])[a-z]$", text)
        if is_measure or not is_worked or re.search("[A-Z]", text) or not re.search("[a-z]", text):
            return False
    if longest > (3 if re.search(r"[+^=\\]", text) else 2 if re.search(r"\d", text) else 1):
        return False
    try:
        return bool(readings(key, "en", is_key=True))
    except Refused:
        return False


def _mark(question: Question, key: Tree, typed: Tree, language: str) -> Mark:
    marking = question.marking
    if marking.figures:
        wanted, given = value_of(unlabelled(key)), value_of(unlabelled(typed))
        if wanted is None or given is None or not all(-(10**300) < each < 10**300 for each in (wanted, given)):
            return WRONG
        return mark_figures(Fraction(wanted), Fraction(given), unlabelled(typed), Fraction(0), marking)
    if not are_equivalent(key, typed):
        return WRONG
    if marking.form and not is_in_form(marking.form, typed, key):
        return not_in_form(marking)
    if is_copied(question.text, typed, key, language):
        return copied()
    if not marking.form and is_left_uncancelled(typed, key):
        return not_in_form(Marking("lowest terms"))
    # Nobody has solved 2x = 28 who leaves it so.
    is_a_solution = all((solved := solved_parts(each)) and not solved[1].names for each in items_of(key))
    return not_in_form(Marking("solved")) if is_a_solution and not is_solved(typed, key) else RIGHT


def _in_case_of(key: Tree, typed: Tree) -> Tree:
    """A keyboard may start with a capital. A key that has both r and R tells them apart itself."""
    strays = [name for name in typed.names - key.names if name.swapcase() in key.names]
    return substituted(typed, {name: Tree("name", text=name.swapcase()) for name in strays}) if strays else typed
