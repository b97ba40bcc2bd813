"""Past sittings from any device, the latest first, and each one's questions with the student's answers."""

from collections import defaultdict

from irt.tracer import DAY
from mobile_app.screens import words
from mobile_app.screens.blocks import (
    Block,
    Group,
    Link,
    Screen,
    Steps,
    Text,
    Verdict,
    caption,
    card,
    heading,
    main,
    signpost,
    some,
)
from mobile_app.screens.dates import how_long_ago
from mobile_app.screens.places import Back, ToAnswers, ToPast, ToResult, ToSitting
from mobile_app.screens.studying import parts
from mobile_app.screens.studying.questions import Posed, verdict_on
from mobile_app.screens.studying.quiz import question_number, title_of
from mobile_app.screens.studying.study import StudyState
from notions.language import N_, _
from notions.learner.brief import Purpose
from notions.learner.outside import bearings_of
from notions.learner.progress import PastSitting, past_sittings, question_of
from notions.learner.records import Answer, OutsideAnswer, is_sealed, replay_order
from notions.quiz.taking_tests import is_held_back

_PAGE = 20
_OUTSIDE_SPAN = 30 * DAY
_TITLE, _NONE_YET = N_("My past quizzes"), N_("Take a quiz, and you can look back at your answers here.")


def past(study: StudyState, place: ToPast) -> Screen:
    ids, pager = parts.paged(study.past_sittings(), place, _PAGE)
    links = tuple(_link(study, each) for each in past_sittings(study.records_of(list(ids))))
    outside = _in_other_tools(study) if place.page <= 1 else ()
    return Screen(_(_TITLE), some(Group("list", links) if links else Text(_(_NONE_YET)), pager, *outside))


def _in_other_tools(study: StudyState) -> tuple[Block, ...]:
    """The latest work there, by day, tool and topic."""
    outline, outside = study.outline, study.learner.outside
    lately = study.records_of_kind(OutsideAnswer, outside.latest - _OUTSIDE_SPAN) if outside.tries else []
    groups = defaultdict[tuple[str, str], list[OutsideAnswer]](list)
    for answer in bearings_of(sorted(lately, key=replay_order, reverse=True), outline):
        groups[answer.session, outline.notion_titles.get(answer.notion) or outline.title_of(answer.chapter)].append(
            answer
        )
    links = []
    for (_session, title), own in list(groups.items())[:_PAGE]:
        ago, right = how_long_ago(own[0].time, study.now, study.zone), sum(each.correct for each in own)
        facts = caption(words.joined(ago, parts.score(right, len(own))))
        links.append(Link(title, None, some(facts), kicker=own[0].source, language=outline.language))
    return (heading(_("Lately, in other tools")), Group("list", tuple(links))) if links else ()


def _link(study: StudyState, sitting: PastSitting) -> Link:
    if is_held_back(sitting):
        return signpost("lock", _(words.YOUR_TEST), _(words.NOT_FINISHED))
    id, marks = sitting.answers[0].sitting, Steps(tuple(verdict_on(answer).tone for answer in sitting.answers))
    is_open = not sitting.end and any(quiz.id == id for quiz in study.open_quizzes())
    action = ToResult(id) if sitting.end else ToSitting(id) if is_open else ToAnswers(id)
    return Link(title_of(sitting.brief(study.outline), study.outline), action, some(_facts(study, sitting), marks))


def _facts(study: StudyState, sitting: PastSitting) -> Text | None:
    asked = sitting.end.asked if sitting.end and sitting.purpose is Purpose.TEST else len(sitting.answers)
    ago, unfinished = how_long_ago(sitting.time, study.now, study.zone), "" if sitting.end else _(words.NOT_FINISHED)
    return caption(words.joined(ago, parts.score(sitting.right, asked), unfinished))


def answers(study: StudyState, place: ToAnswers) -> Screen:
    sitting = next(iter(past_sittings(study.records_of([place.sitting]))), None)
    if not sitting or is_held_back(sitting):
        return parts.missing(_(_TITLE), _(_NONE_YET))
    count = len(sitting.answers)
    cards = (
        card(caption(question_number(number, count)), _verdict(answer), *_as_answered(study, answer))
        for number, answer in enumerate(sitting.answers)
    )
    body = some(_facts(study, sitting), Group("list", tuple(cards)))
    return Screen(title_of(sitting.brief(study.outline), study.outline), body, (main(_(words.DONE), Back()),))


def _verdict(answer: Answer) -> Verdict:
    if answer.correct:
        return Verdict("right", _("You got this right"))
    if answer.asked_for_help:
        return verdict_on(answer)
    return Verdict("muted", _("You skipped this")) if answer.skipped else Verdict("wrong", _("You missed this"))


def _as_answered(study: StudyState, answer: Answer) -> tuple[Block, ...]:
    """A question that has since been kept for tests is shown only in the test that asked it."""
    if is_sealed(answer.sitting):
        return (Text(_("Your school keeps this question secret, to use it again.")),)
    question = question_of(answer, study.release)
    if not question or (question.reserved and answer.purpose is not Purpose.TEST):
        return (Text(_("This question has since been changed or taken out of the course.")),)
    return Posed(study.release, question, answer.sitting).answered(answer)
