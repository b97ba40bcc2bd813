"""Why a student is expected to do badly, as facts that a tutor can check, each with the answers behind it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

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
from server.insights.warning.outlook import Outcome, Prospect, RiskReason, Source, fails

_MOST_NOTIONS = 2
_RECENT_OUTCOMES = 5
_RECENT_ANSWERS = 20
_LONG_AWAY = 14  # days
_MOST_SOURCES = 10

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
    ties = {notion: ", which it builds on" for each in chapters for notion in each.prerequisites}
    ties |= {notion: "" for each in chapters for notion in each.expected}
    low = sorted(
        (known.level, notion)
        for notion, known in mastery(learner, ties, now).items()
        if known.level is not None and known.questions >= MASTERED_QUESTIONS and fails(known.level)
    )
    for level, notion in low[:_MOST_NOTIONS]:
        items = {outline.bank.items[place] for place in outline.notion_pools[notion].tolist()}
        elsewhere = (each for each, bearing in outside.items() if notion in bearing.notions)
        own = _in_order((each for each in answers if each.item in items), elsewhere)
        words = f"Low in “{outline.notion_titles.get(notion, notion)}” ({shown_percent(level)}%){ties[notion]}"
        yield RiskReason(f"{words}: {_right(own)}", _sources(history, outline, own))


def _recent_failures(history: StudentPast, outline: Outline, outcomes: list[Outcome]) -> Iterator[RiskReason]:
    recent = [(each.sitting, each.level) for each in outcomes if each.level is not None][-_RECENT_OUTCOMES:]
    if (failed := sum(fails(level) for _, level in recent)) > 1:
        told = _told(history, outline, [history.sittings[id] for id, _ in recent if id in history.sittings])
        sources = (replace(each, level=round(100 * dict(recent)[each.sitting])) for each in reversed(told))
        yield RiskReason(
            f"Failed {failed} of their last {len(recent)} tests and new or assigned chapters", tuple(sources)
        )


def _absence(history: StudentPast, outline: Outline, answers: list[_Given], now: float) -> Iterator[RiskReason]:
    last = answers[-1]
    if last.time > UNDATED and (days := int((now - last.time) // DAY)) >= _LONG_AWAY:
        sources = _sources(history, outline, [each for each in answers if _sitting(each) == _sitting(last)])
        yield RiskReason(f"No answer has arrived for {days} days", sources)


def _hard_for_all(prospect: Prospect) -> Iterator[RiskReason]:
    if fails(prospect.usual):
        yield RiskReason(f"Hard for most: a typical student of their grade is expected at {prospect.usual_percent}%")


def _recent_answers(history: StudentPast, outline: Outline, answers: list[_Given]) -> RiskReason:
    return RiskReason(f"Latest answers: {_right(answers)}", _sources(history, outline, answers))


def _right(answers: list[_Given]) -> str:
    return f"{sum(each.correct for each in answers)} right of {len(answers)}"


def _sources(history: StudentPast, outline: Outline, answers: list[_Given]) -> tuple[Source, ...]:
    """A source for each sitting. Beyond the limit the oldest are merged, so the counts still add up."""
    by_sitting = defaultdict(list)
    for answer in reversed(answers):
        by_sitting[_sitting(answer)].append(answer)
    groups = list(by_sitting.values())
    sources = _told(history, outline, groups[:_MOST_SOURCES])
    if rest := [answer for own in groups[_MOST_SOURCES:] for answer in own]:
        tools = sorted({each.source for each in rest if isinstance(each, OutsideAnswer)})
        title = f"Earlier answers, including those in {', '.join(tools)}" if tools else "Earlier answers"
        sources.append(Source("", title, rest[0].time, sum(each.correct for each in rest), len(rest)))
    return tuple(sources)


def _told(history: StudentPast, outline: Outline, groups: Sequence[Sequence[_Given]]) -> list[Source]:
    """Each group is of one sitting."""
    begun = past_sittings(history.records_in([_sitting(own[0]) for own in groups], whole=False))
    summaries = {each.id: each for each in (summary_of(sitting, outline) for sitting in begun)}
    sources = []
    for own in groups:
        counts = sum(each.correct for each in own), len(own)
        if isinstance(own[0], OutsideAnswer):
            sources.append(Source("", f"Answers in {own[0].source}", own[0].time, *counts))
        elif shown := summaries.get(own[0].sitting):
            sources.append(Source(shown.id, shown.title or shown.kind, history.sittings[shown.id][-1].time, *counts))
        else:
            sources.append(Source("", "Imported answers", own[0].time, *counts))
    return sources
