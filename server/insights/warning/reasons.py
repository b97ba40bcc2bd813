"""Why a student is expected to do badly, as facts that a tutor can check, each with the answers behind it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from django.utils import translation
from django.utils.translation import gettext_noop

from irt.tracer import DAY
from notions.course.outline import Outline
from notions.learner.attempts import Attempt
from notions.learner.mastery import MASTERED_QUESTIONS, mastery, shown_percent
from notions.learner.outside import Bearing, bearings_of
from notions.learner.progress import past_sittings
from notions.learner.records import UNDATED, OutsideAnswer
from notions.learner.state import Learner
from server.insights.reports.student_report import summary_of
from server.insights.warning.history import StudentPast
from server.insights.warning.outlook import Outcome, Prospect, RiskReason, Source, Wording, fails

_MOST_NOTIONS = 2
_RECENT_OUTCOMES = 5
_RECENT_ANSWERS = 20
_LONG_AWAY = 14  # days
_MOST_SOURCES = 10

_LOW = gettext_noop("Low in “%(notion)s” (%(percent)s%%): %(right)s right of %(asked)s")
_LOW_BENEATH = gettext_noop("Low in “%(notion)s” (%(percent)s%%), which it builds on: %(right)s right of %(asked)s")

_Given = Attempt | OutsideAnswer


def reasons_for(
    prospect: Prospect, learner: Learner, history: StudentPast, outcomes: list[Outcome], now: float
) -> tuple[RiskReason, ...]:
    """The reasons for a warning, strongest first. There is always at least one."""
    outline = learner.release.outline
    answers, outside = history.in_bank(outline.bank), bearings_of(history.log.outside, outline)
    telling = (
        *_low_notions(prospect, learner, history, answers, outside, now),
        *_recent_failures(history, outline, outcomes),
        *_absence(history, outline, _in_order(history.log.answers, outside), now),
        *_hard_for_all(prospect),
    )
    return telling or (_recent_answers(history, outline, _in_order(answers, outside)[-_RECENT_ANSWERS:]),)


def _reason(message: str, sources: Iterable[Source] = (), **facts: object) -> RiskReason:
    wording = Wording(message, {name: str(fact) for name, fact in facts.items()})
    return RiskReason(wording.english, tuple(sources), wording)


def _named(wording: Wording, time: float, answers: Sequence[_Given], sitting: str = "") -> Source:
    score = _score(answers)
    return Source(sitting, wording.english, time, score["right"], score["asked"], wording=wording)


def _in_order(own: Iterable[Attempt], outside: Iterable[OutsideAnswer]) -> list[_Given]:
    given: list[_Given] = [*outside, *own]
    return sorted(given, key=attrgetter("time"))


def _sitting(answer: _Given) -> str:
    return answer.session if isinstance(answer, OutsideAnswer) else answer.sitting


def _low_notions(
    prospect: Prospect,
    learner: Learner,
    history: StudentPast,
    answers: list[Attempt],
    outside: dict[OutsideAnswer, Bearing],
    now: float,
) -> Iterator[RiskReason]:
    outline = learner.release.outline
    chapters = [outline.graph.chapters[id] for id in prospect.chapters if id in outline.graph.chapters]
    ties = {notion: _LOW_BENEATH for each in chapters for notion in each.prerequisites}
    ties |= {notion: _LOW for each in chapters for notion in each.expected}
    low = sorted(
        (known.level, notion)
        for notion, known in mastery(learner, ties, now).items()
        if known.level is not None and known.questions >= MASTERED_QUESTIONS and fails(known.level)
    )
    for level, notion in low[:_MOST_NOTIONS]:
        items = {outline.bank.items[place] for place in outline.notion_pools[notion].tolist()}
        elsewhere = (each for each, bearing in outside.items() if notion in bearing.notions)
        own = _in_order((each for each in answers if each.item in items), elsewhere)
        title, sources = outline.notion_titles.get(notion, notion), _sources(history, outline, own)
        yield _reason(ties[notion], sources, notion=title, percent=shown_percent(level), **_score(own))


def _recent_failures(history: StudentPast, outline: Outline, outcomes: list[Outcome]) -> Iterator[RiskReason]:
    recent = [(each.sitting, each.level) for each in outcomes if each.level is not None][-_RECENT_OUTCOMES:]
    if (failed := sum(fails(level) for _, level in recent)) > 1:
        told = _told(history, outline, [history.sittings[id] for id, _ in recent if id in history.sittings])
        sources = (replace(each, level=round(100 * dict(recent)[each.sitting])) for each in reversed(told))
        message = gettext_noop("Failed %(failed)s of their last %(recent)s chapters and tests")
        yield _reason(message, sources, failed=failed, recent=len(recent))


def _absence(history: StudentPast, outline: Outline, answers: list[_Given], now: float) -> Iterator[RiskReason]:
    last = answers[-1]
    if last.time > UNDATED and (days := int((now - last.time) // DAY)) >= _LONG_AWAY:
        sources = _sources(history, outline, [each for each in answers if _sitting(each) == _sitting(last)])
        yield _reason(gettext_noop("No answer has arrived for %(days)s days"), sources, days=days)


def _hard_for_all(prospect: Prospect) -> Iterator[RiskReason]:
    if fails(prospect.usual):
        message = gettext_noop("Hard for most: a typical student of their grade is expected at %(percent)s%%")
        yield _reason(message, percent=prospect.usual_percent)


def _recent_answers(history: StudentPast, outline: Outline, answers: list[_Given]) -> RiskReason:
    message = gettext_noop("Latest answers: %(right)s right of %(asked)s")
    return _reason(message, _sources(history, outline, answers), **_score(answers))


def _score(answers: Sequence[_Given]) -> dict[str, int]:
    return {"right": sum(each.correct for each in answers), "asked": len(answers)}


def _sources(history: StudentPast, outline: Outline, answers: list[_Given]) -> tuple[Source, ...]:
    """A source for each sitting. Beyond the limit the oldest are merged, so the counts still add up."""
    by_sitting = defaultdict(list)
    for answer in reversed(answers):
        by_sitting[_sitting(answer)].append(answer)
    groups = list(by_sitting.values())
    sources = _told(history, outline, groups[:_MOST_SOURCES])
    if rest := [answer for own in groups[_MOST_SOURCES:] for answer in own]:
        tools = sorted({each.source for each in rest if isinstance(each, OutsideAnswer)})
        with_tools = Wording(gettext_noop("Earlier answers, including those in %(tools)s"), {"tools": ", ".join(tools)})
        sources.append(_named(with_tools if tools else Wording(gettext_noop("Earlier answers")), rest[0].time, rest))
    return tuple(sources)


def _told(history: StudentPast, outline: Outline, groups: Sequence[Sequence[_Given]]) -> list[Source]:
    """Each group is of one sitting."""
    begun = past_sittings(history.records_in([_sitting(own[0]) for own in groups], whole=False))
    with translation.override("en"):  # a French page may be what has it worked out
        summaries = {each.id: each for each in (summary_of(sitting, outline) for sitting in begun)}
    sources = []
    for own in groups:
        if isinstance(own[0], OutsideAnswer):
            sources.append(
                _named(Wording(gettext_noop("Answers in %(tool)s"), {"tool": own[0].source}), own[0].time, own)
            )
        elif shown := summaries.get(own[0].sitting):
            kind = _named(Wording(shown.kind, context="sitting"), history.sittings[shown.id][-1].time, own, shown.id)
            sources.append(replace(kind, title=shown.title, wording=None) if shown.title else kind)
        else:
            sources.append(_named(Wording(gettext_noop("Imported answers")), own[0].time, own))
    return sources
