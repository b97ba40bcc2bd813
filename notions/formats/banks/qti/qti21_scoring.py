"""The key of a QTI 2.1 response: declared as correct, mapped to marks, or tested for in the item's own rules."""

from collections.abc import Iterator
from decimal import Decimal
from xml.etree.ElementTree import Element

from notions.errors import Refused
from notions.formats.banks.qti.item import NO_KEY, PARTIAL_CREDIT, value_of
from notions.formats.banks.qti.numbers import Range, number

_EXACT_TESTS = ("match", "stringMatch", "equal")
_LOOSE_TESTS = ("patternMatch", "substring", "equalRounded", "gt", "gte", "lt", "lte", "customOperator")


def right_values(item: Element, declaration: Element, notes: list[str]) -> list[str]:
    """All the parts of the key; or, where the response is one value, each value that earns full marks."""
    declared = [" ".join(value_of(value).split()) for value in declaration.iterfind("correctResponse/value")]
    entries = declaration.iterfind("mapping/mapEntry")
    marks = {" ".join(entry.get("mapKey", "").split()): number(entry.get("mappedValue")) for entry in entries}
    is_single = declaration.get("cardinality", "single") == "single"
    if is_single and not (declared or marks):
        marks = dict(_tested_for(item))
    earning = {value: mark for value, mark in marks.items() if mark > 0}
    best = max(earning.values(), default=0)
    scored = [value for value, mark in earning.items() if mark == best or not is_single]
    if len(earning) > (len(scored) if is_single else 1):
        notes.append(PARTIAL_CREDIT)
    if declared and scored and not _agree(declared, scored, declaration):
        raise Refused("the answer that it calls correct is not the one that earns full marks.")
    if not (right := list(dict.fromkeys(filter(None, declared + scored if is_single else declared or scored)))):
        raise Refused(NO_KEY)
    return right


def right_ranges(item: Element, declaration: Element, notes: list[str]) -> list[Range]:
    rewarded = list(_rewarded(item))
    best = max((marks for _, marks in rewarded), default=0)
    for test in (test for test, marks in rewarded if marks == best):
        lows, highs = (_bounds(test, tags) for tags in (("gte", "gt"), ("lte", "lt")))
        if test.tag == "and" and lows and highs:
            return [Range(max(lows), min(highs))]
    values = list(map(number, right_values(item, declaration, notes)))
    note_loose_tests(item, notes)
    equal = next((test for test in item.iter("equal") if test.get("toleranceMode", "exact") != "exact"), None)
    if equal is None:
        return [Range(value, value) for value in values]
    below, above, *_ = [abs(number(each)) for each in equal.get("tolerance", "").split() or [""]] * 2
    scales = [abs(value) / 100 if equal.get("toleranceMode") == "relative" else Decimal(1) for value in values]
    return [Range(value - below * scale, value + above * scale) for value, scale in zip(values, scales, strict=True)]


def note_loose_tests(item: Element, notes: list[str]) -> None:
    tests = (test for rules in item.findall("responseProcessing") for test in rules.iter())
    if any(test.tag in _LOOSE_TESTS and _is_on_response(test) for test in tests):
        notes.append("It also accepted answers by rounding or by a pattern. Only its stated answers count now.")


def _agree(declared: list[str], scored: list[str], declaration: Element) -> bool:
    if declaration.get("baseType") in ("float", "integer"):
        return set(map(number, declared)) <= set(map(number, scored))
    if declaration.get("baseType") == "string":
        return set(map(str.casefold, declared)) <= set(map(str.casefold, scored))
    return set(declared) <= set(scored) if declaration.get("cardinality") == "single" else set(declared) == set(scored)


def _is_on_response(test: Element) -> bool:
    return any("SCORE" not in each.get("identifier", "").upper() for each in test.findall("variable"))


def _rewarded(item: Element) -> Iterator[tuple[Element, Decimal]]:
    """Each test that sets the score to a stated number above zero, or to the maximum."""
    for branch in (*item.iter("responseIf"), *item.iter("responseElseIf")):
        for change in branch.iterfind("setOutcomeValue[@identifier='SCORE']"):
            if change.find("variable[@identifier='MAXSCORE']") is not None:
                yield branch[0], Decimal("Infinity")
            elif (value := change.find("baseValue")) is not None and number(value.text) > 0:
                yield branch[0], number(value.text)


def _tested_for(item: Element) -> Iterator[tuple[str, Decimal]]:
    for condition, marks in _rewarded(item):
        for test in condition if condition.tag == "or" else [condition]:
            if test.tag in _EXACT_TESTS and _is_on_response(test) and (value := test.find("baseValue")) is not None:
                yield value_of(value), marks


def _bounds(condition: Element, tags: tuple[str, str]) -> list[Decimal]:
    tests = (test for test in condition if test.tag in tags and _is_on_response(test))
    return [number(test[1].text) for test in tests if [part.tag for part in test] == ["variable", "baseValue"]]
