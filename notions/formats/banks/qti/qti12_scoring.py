"""A QTI 1.2 item has no key, only rules that score a response. The key is the response that scores best."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from xml.etree.ElementTree import Element

from notions.errors import Refused
from notions.formats.banks.qti.item import NO_KEY, PARTIAL_CREDIT, value_of
from notions.formats.banks.qti.numbers import Range, number

_MOST_TESTS = 2000
_LOWER, _UPPER = ("vargte", "vargt"), ("varlte", "varlt")


@dataclass(slots=True)
class ScoringRule:
    condition: Element
    marks: Decimal | None  # None if it only shows feedback
    adds: bool
    goes_on: bool
    feedback: list[str]  # idents

    @property
    def rewards(self) -> bool:
        return self.marks is not None and self.marks > 0

    @property
    def is_catch_all(self) -> bool:
        return len(self.condition) == 0 or self.condition[0].tag == "other"


def rules_of(item: Element) -> list[ScoringRule]:
    processing = item.find("resprocessing")
    if processing is None:
        return []
    if len(list(processing.iter())) > _MOST_TESTS:
        raise Refused("its scoring rules are too many to follow.")
    # Some programs count wrong answers in a variable of their own.
    names = {change.get("varname", "SCORE").lower() for change in processing.iter("setvar")}
    scores = names & {"score", "que_score"} or {
        name for name in names if "incorrect" not in name and "wrong" not in name
    }
    return [_rule(rule, scores) for rule in processing.findall("respcondition")]


def _rule(rule: Element, scores: Set[str]) -> ScoringRule:
    marks, action = None, "set"
    for change in rule.findall("setvar"):
        if change.get("varname", "SCORE").lower() in scores:
            action, text = change.get("action", "Set").lower(), (change.text or "").strip().lower()
            if action not in ("set", "add", "subtract"):
                raise Refused(f"its scoring uses “{action[:40]}”, so its key cannot be told.")
            marks = number({"score.max": "100", "true": "1", "false": "0"}.get(text, text))
            marks = -marks if action == "subtract" else marks
    condition = rule.find("conditionvar")
    shown = [link.get("linkrefid", "") for link in rule.findall("displayfeedback")]
    # By the standard any rule ends the scoring unless it says otherwise, but exporters mean marks that add to add up.
    goes_on = action != "set" or rule.get("continue", "No").lower() == "yes"
    return ScoringRule(
        Element("conditionvar") if condition is None else condition, marks, action != "set", goes_on, shown
    )


def asked_for(condition: Element) -> Iterator[Element]:
    """The tests that must or may hold, leaving out those that must not."""
    for test in condition:
        if test.tag in ("and", "or"):
            yield from asked_for(test)
        elif test.tag != "not":
            yield test


def best_choices(rules: Sequence[ScoringRule], labels: Sequence[str], notes: list[str]) -> set[str]:
    """The best-scoring choices, for a question in which one is picked."""
    scoring = [rule for rule in rules if rule.marks is not None]
    scores = {label: _score(scoring, {label}, several=False) for label in labels}
    if (best := max(scores.values(), default=0)) <= 0:
        raise Refused(NO_KEY)
    if any(0 < score < best for score in scores.values()):
        notes.append(PARTIAL_CREDIT)
    return {label for label, score in scores.items() if score == best}


def best_set(rules: Sequence[ScoringRule], labels: Sequence[str], notes: list[str]) -> set[str]:
    """The key of a multiple-choice question: the one set that scores best, and needs every member to do so."""
    scoring = [rule for rule in rules if rule.marks is not None]
    named = {frozenset(map(value_of, asked_for(rule.condition))) for rule in scoring if rule.rewards}
    sets = {each for each in (*named, frozenset[str]().union(*named)) if each and each <= set(labels)}
    scores = {each: _score(scoring, each, several=True) for each in sets}
    if (best := max(scores.values(), default=0)) <= 0:
        raise Refused(NO_KEY)
    key, *rivals = (each for each, score in scores.items() if score == best)
    near = [_score(scoring, key - {label}, several=True) for label in key]
    if rivals or max(near) >= best:
        raise Refused("more than one set of choices earns full marks, so its key cannot be told.")
    if max(near) > 0:
        notes.append(PARTIAL_CREDIT)
    return set(key)


def best_rules(rules: Sequence[ScoringRule], notes: list[str]) -> list[ScoringRule]:
    rewarding = [rule for rule in rules if rule.rewards and not rule.is_catch_all]
    if not rewarding:
        raise Refused(NO_KEY)
    most = max(rule.marks or 0 for rule in rewarding)
    if any(rule.marks != most for rule in rewarding):
        notes.append(PARTIAL_CREDIT)
    return [rule for rule in rewarding if rule.marks == most]


def ranges_of(condition: Element, feedback: str) -> Iterator[Range]:
    lows = [number(test.text) for test in condition if test.tag in _LOWER]
    highs = [number(test.text) for test in condition if test.tag in _UPPER]
    if lows or highs:
        if not (lows and highs) or condition.tag == "or":
            raise Refused("it accepts every number beyond a bound, which an answer with a tolerance cannot.")
        yield Range(max(lows), min(highs), feedback)
    for test in condition:
        if test.tag in ("and", "or"):
            yield from ranges_of(test, feedback)
        elif test.tag == "varequal":
            yield Range(number(test.text), number(test.text), feedback)
        elif test.tag not in (*_LOWER, *_UPPER):
            raise _unknown(test)


def _score(rules: Sequence[ScoringRule], picked: Set[str], *, several: bool) -> Decimal:
    score, met = Decimal(0), False
    for rule in rules:
        if not met if rule.is_catch_all else _holds(rule.condition, picked, several):
            score, met = (score if rule.adds else Decimal(0)) + (rule.marks or 0), True
            if not rule.goes_on:
                break
    return score


def _holds(test: Element, picked: Set[str], several: bool) -> bool:
    if test.tag == "varequal":
        return value_of(test) in picked
    if test.tag in ("varsubset", "var_subset"):
        named = {label.strip() for label in value_of(test).split(",")}
        return bool(named & picked) if test.get("setmatch") == "Partial" else named == picked
    if test.tag in ("unanswered", "other"):
        return test.tag == "other" or not picked
    parts = [_holds(part, picked, several) for part in test]
    match test.tag:
        case "not":
            return not any(parts)
        # One pick cannot equal two things, so a bare list of them means any.
        case "conditionvar" if not several and len(test.findall("varequal")) == len(parts):
            return any(parts)
        case "conditionvar" | "and":
            return all(parts)
        case "or":
            return any(parts)
    raise _unknown(test)


def _unknown(test: Element) -> Refused:
    return Refused(f"its scoring uses <{test.tag[:40]}>, so its key cannot be told.")
