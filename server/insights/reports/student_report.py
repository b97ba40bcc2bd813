"""One student's report: their mastery of each notion, and each of their sittings."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext, gettext_noop, pgettext

from irt.strategy import Strategy
from notions.course.content import Notion
from notions.course.outline import Outline
from notions.course.question import Question
from notions.course.release import Release
from notions.learner.brief import Purpose
from notions.learner.progress import PastSitting, past_sittings, question_of
from notions.learner.records import Answer, Help, Record, from_plain
from server.courses.models import QuestionVersion
from server.courses.stored import from_body
from server.insights.outcomes.scoring import COLUMNS, Given, Mark, Score, Scorer, Setting
from server.insights.quality.responses import ResponseText, key_of, worded
from server.insights.reports.bands import MasteryLevel, are_mastered, level_of
from server.insights.reports.class_cards import ClassCards, moment
from server.insights.reports.help_needed import HelpNeeded, help_needed
from server.traces.models import Records

_ADVICE = {
    Strategy.REVISION: gettext_noop("Revise"),
    Strategy.CONTINUATION: gettext_noop("Carry on"),
    Strategy.DEEPENING: gettext_noop("Go further"),
}


class NotionMastery(NamedTuple):
    notion: Notion
    level: MasteryLevel
    questions: int
    ahead: bool  # of the student's grade


@dataclass(frozen=True)
class SittingSummary:
    id: str
    when: datetime | None
    kind: str
    title: str
    score: Score
    finished: bool
    advice: str
    helped: int  # questions on which they took a hint or a step


@dataclass(frozen=True)
class AnsweredQuestion:
    answer: Answer
    question: Question | None  # None if the server has never had that version
    given: list[ResponseText]
    key: list[ResponseText]
    help: HelpNeeded
    mark: Mark


def known_notions(cards: ClassCards) -> list[NotionMastery]:
    """For the cards of one student: their notions, lowest first, with those of later grades at the end."""
    entries, mastered = cards.entries.tolist(), are_mastered(cards.entries).tolist()
    known = [
        NotionMastery(cards.syllabus.notions[place], level_of(level, count, mastered=done), count, ahead)
        for (place, level, count), done, ahead in zip(entries, mastered, cards.ahead.tolist(), strict=True)
    ]
    return [known[each] for each in np.lexsort((cards.entries["level"], cards.ahead))]


class ScoredSitting(NamedTuple):
    sitting: PastSitting
    helps: list[Record]
    score: Score


def scored_sittings(rows: Records) -> list[ScoredSitting]:
    """Each sitting among one student's rows, the latest first."""
    plains, given, helps = [], dict[str, Given](), defaultdict[str, list[Record]](list)
    for plain, *columns in rows.plain_with(*COLUMNS):
        plains.append(plain)
        if plain["kind"] == Answer.kind:
            given[plain["id"]] = Given.of(plain, *columns)
    for record in (records := from_plain(plains)):
        if isinstance(record, Help):
            helps[record.sitting].append(record)
    found, scorer = [], Scorer()
    for each in past_sittings(records):
        first, end = each.answers[0], each.end
        setting = Setting(first.course, first.sitting, first.purpose, end.chapter if end else "", first.assignment)
        score = scorer.score(setting, [given[answer.id] for answer in each.answers], is_ended=end is not None)
        found.append(ScoredSitting(each, helps[first.sitting], score))
    return found


def summaries_of(rows: Records, outline: Outline) -> list[SittingSummary]:
    return [summary_of(sitting, outline, helps, score) for sitting, helps, score in scored_sittings(rows)]


def summary_of(
    sitting: PastSitting, outline: Outline, records: Sequence[Record] = (), score: Score | None = None
) -> SittingSummary:
    """`records` tell what help was taken. Without a `score` it has no marks."""
    end = sitting.end
    return SittingSummary(
        id=sitting.answers[0].sitting,
        when=moment(sitting.time),
        kind=_kind(sitting.purpose),
        title=_title(sitting, outline),
        score=score or Score({}, 0),
        finished=end is not None,
        advice=gettext(_ADVICE[end.strategy]) if end and end.strategy else "",
        helped=sum(help_needed(answer, records).was_helped for answer in sitting.answers if not answer.correct),
    )


def answered_in(
    sitting: PastSitting, release: Release, records: Sequence[Record], score: Score
) -> list[AnsweredQuestion]:
    """A sitting's answers with their questions, each in the version that the student saw."""
    names = {answer.question for answer in sitting.answers if answer.question.isprintable()}
    rows = QuestionVersion.objects.filter(course__slug=release.manifest.course, question__in=names)
    bodies = {(id, version): body for id, version, body in rows.values_list("question", "version", "body")}
    found = []
    for answer in sitting.answers:
        body, mark = bodies.get((answer.question, answer.version)), score.marks[answer.id]
        if question := _as_asked(body, answer) if body else question_of(answer, release):
            given = [] if answer.asked_for_help else worded(question, answer.response or ())
            found.append(
                AnsweredQuestion(answer, question, given, key_of(question), help_needed(answer, records), mark)
            )
        else:
            found.append(AnsweredQuestion(answer, None, [], [], help_needed(answer, records), mark))
    return found


def _as_asked(body: str, answer: Answer) -> Question | None:
    try:
        return from_body(body).as_variant(answer.variant)
    except KeyError:
        return None


def _kind(purpose: Purpose) -> str:
    return {
        Purpose.CHAPTER: pgettext("sitting", "Quiz"),
        Purpose.PLACEMENT: pgettext("sitting", "Starting point"),
        Purpose.REVIEW: pgettext("sitting", "Review"),
        Purpose.PRACTICE: pgettext("sitting", "Practice"),
        Purpose.TEST: pgettext("sitting", "Test"),
    }[purpose]


def _title(sitting: PastSitting, outline: Outline) -> str:
    if sitting.purpose is Purpose.CHAPTER:
        return outline.title_of(sitting.brief(outline).chapter) or gettext("A chapter that has left the course")
    if sitting.purpose is Purpose.PRACTICE:
        return outline.notion_titles.get(sitting.notion(outline) or "", "")
    return sitting.end.title if sitting.end else ""
