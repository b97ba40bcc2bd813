"""What a corrected key does to the answers that were given before it."""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import replace

from notions.course.question import TYPED_KINDS, Question
from notions.learner.records import Answer, Record, Regrade, SittingEnd

_RETYPED = (("short", "expression"), ("numeric", "expression"), ("expression", "short"))


def can_regrade(old: Question, new: Question) -> bool:
    """Whether every response to `old` is also one to `new`: only the key differs, not what there was to pick."""
    if old.variation or new.variation:
        news = {each.variant: replace(each, variation=None) for each in new.variants}
        olds = (replace(each, variation=None) for each in old.variants)
        return all(each.variant in news and can_regrade(each, news[each.variant]) for each in olds)
    is_alike = old.kind == new.kind or (old.kind, new.kind) in _RETYPED
    if not is_alike or old.sealed != new.sealed or new.kind == "card":
        return False
    if new.gaps:
        return len(old.gaps) == len(new.gaps) and all(map(can_regrade, old.gaps, new.gaps))
    if not any(choice.correct for choice in new.choices):
        return False
    return old.kind in TYPED_KINDS or _offered(old) == _offered(new)


def regraded(records: Iterable[Record], items: Container[str] | None = None) -> list[Record]:
    """The records in the same order, with each answer's last regrade folded into it and into its sitting's score.

    `items` are those of a release. Where it lacks the new key, an answer takes the verdict but keeps its version.
    """
    records = list(records)
    regrades = sorted((record for record in records if isinstance(record, Regrade)), key=lambda r: (r.turn, r.id))
    if not regrades:
        return records
    last = {regrade.answer: regrade for regrade in regrades}
    gained: Counter[str] = Counter()
    for place, record in enumerate(records):
        if isinstance(record, Answer) and (regrade := last.get(record.id)):
            gained[record.sitting] += regrade.correct - record.correct
            version = regrade.version if items is None or regrade.item in items else record.version
            records[place] = replace(record, version=version, correct=regrade.correct)
    return [
        replace(record, right=record.right + gained[record.sitting]) if isinstance(record, SittingEnd) else record
        for record in records
        if not isinstance(record, Regrade)
    ]


def _offered(question: Question) -> tuple[set[str], set[str]]:
    return {choice.text for choice in question.choices}, {choice.match for choice in question.choices}
