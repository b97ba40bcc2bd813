"""The screens of a sitting: each question, its feedback, reporting it, and handing a test in."""

from dataclasses import replace

from mobile_app.screens import words
from mobile_app.screens.blocks import (
    Banner,
    Button,
    Field,
    Group,
    Option,
    Options,
    Screen,
    Steps,
    Timer,
    caption,
    main,
    some,
)
from mobile_app.screens.commands import GiveAnswer, HandIn, SendReport
from mobile_app.screens.places import ToHandIn, ToReport, ToSitting
from mobile_app.screens.studying.helping import Helping, offer_of_help, worked_solution
from mobile_app.screens.studying.questions import Posed, verdict_on
from mobile_app.screens.studying.study import StudyState
from notions.course.grading import FORGOT, KNEW
from notions.course.outline import Outline
from notions.course.question import Question
from notions.language import N_, _, ngettext
from notions.learner.brief import Brief, Purpose
from notions.learner.progress import question_of
from notions.learner.records import Answer, Problem
from notions.plain import fingerprint
from notions.quiz.second_try import Round, has_help, teaches
from notions.quiz.sitting import LONGEST_NOTE, Sitting
from notions.quiz.taking_tests import TEST_FIRST, may_report

NOTICES = {
    "thanks": N_("Thanks for telling us."),
    "not-shown": N_("A question could not be shown, so it does not count."),
    "undownloaded": N_("A question was left out: its picture or sound is not downloaded yet."),
    "test-first": TEST_FIRST,
    "answered": N_("You had already answered that question. Your first answer counts."),
    "time-is-up": N_("Time is up"),
}
_PROBLEMS = {
    Problem.UNCLEAR: N_("I do not understand the question"),
    Problem.WRONG_KEY: N_("The answer looks wrong"),
    Problem.CANNOT_SHOW: N_("Part of it does not show"),
    Problem.OTHER: N_("Something else"),
}
_TURNED = "turned"  # said of a card, whose back then shows
_REPORT, _HAND_IN = N_("Report a problem"), N_("Hand in")


def notice(said: str) -> str:
    return _(NOTICES[said]) if said in NOTICES else ""


def ticket(study: StudyState, sitting: Sitting, item: str) -> str:
    """Names a question in a command. Its id might say too much, and a sitting asks none twice."""
    return fingerprint([study.secret_of(sitting), item], 16)


def answered(study: StudyState, sitting: Sitting, given: str) -> tuple[Answer, Question] | None:
    """The answer to the question with that ticket."""
    own = (each for each in sitting.answers if ticket(study, sitting, each.item) == given)
    return next(((each, question) for each in own if (question := question_of(each, sitting.release))), None)


def posed(study: StudyState, sitting: Sitting, question: Question) -> Posed:
    return Posed(sitting.release, question, study.secret_of(sitting), sitting.answers if sitting.is_test else None)


def title_of(brief: Brief, outline: Outline) -> str:
    match brief.purpose:
        case Purpose.TEST:
            return brief.title
        case Purpose.PLACEMENT:
            return _("Your starting point")
        case Purpose.REVIEW:
            return _("Review")
        case Purpose.PRACTICE:
            notion = outline.notion_titles.get(next(iter(brief.notions), ""))
            return _("Practice: {notion}").format(notion=notion) if notion else _(words.PRACTICE)
    return outline.title_of(brief.chapter) or _("A chapter that has left the course")


def question_number(position: int, count: int) -> str:
    return _(words.QUESTION_NUMBER).format(number=position + 1, count=count)


def sitting_screen(study: StudyState, sitting: Sitting, place: ToSitting) -> Screen:
    if sitting.is_test or not (done := answered(study, sitting, place.question)):
        return _question(study, sitting, place)
    answer, question = done
    helping = help_with(study, sitting, answer.position)
    if helping and helping.round.is_open:
        title, summary = title_of(sitting.brief, study.outline), question_number(answer.position, sitting.length)
        return helping.screen(title, summary, [_steps(sitting, answer.position, notice(place.said))])
    return _feedback(study, sitting, place, answer, question, helping)


def help_with(study: StudyState, sitting: Sitting, position: int) -> Helping | None:
    """None unless the question at that position was missed, and has help to offer."""
    for answer in (each for each in sitting.answers if each.position == position):
        done = not (answer.correct or answer.skipped) and answered(study, sitting, ticket(study, sitting, answer.item))
        if done and has_help(done[1], sitting.brief.purpose):
            round = Round.of(*done, 0, study.records_of([sitting.id]))
            return Helping(sitting.release, round, study.secret_of(sitting))
    return None


def still_open(study: StudyState, sitting: Sitting) -> ToSitting | None:
    """The last question, if the student is still going on with it."""
    helping = help_with(study, sitting, len(sitting.answers) - 1)
    if helping and helping.round.is_open:
        return ToSitting(sitting.id, ticket(study, sitting, helping.round.answer.item))
    return None


def _question(study: StudyState, sitting: Sitting, place: ToSitting) -> Screen:
    question, position = sitting.question, len(sitting.answers)
    named, left = ticket(study, sitting, question.item), study.time_left(sitting)
    give = GiveAnswer(sitting.id, named, round(study.now, 1), is_second=study.near_miss[0] == named)
    again = _("You have seen this one before.") if sitting.next_pick().seen_before else ""
    is_turned = question.kind == "card" and place == ToSitting(sitting.id, named, _TURNED)
    shown = posed(study, sitting, question)
    body = some(
        _steps(sitting, position, notice(place.said) or again),
        *(shown.with_key() if is_turned else shown.asking(named)),
        has_help(question, sitting.brief.purpose) and offer_of_help(question, replace(give, for_help=True)),
        may_report(sitting) and Button(_(_REPORT), ToReport(sitting.id, named)),
        sitting.is_test and Button(_(words.HAND_IN_NOW), ToHandIn(sitting.id)),
    )
    label = _(words.CHECK) if not sitting.is_test else _(_HAND_IN if position + 1 == sitting.length else words.NEXT)
    actions = Button(_("Skip"), replace(give, skip=True)), main(label, give)
    if is_turned:
        actions = Button(_("Not yet"), replace(give, says=FORGOT[0])), main(_("I knew it"), replace(give, says=KNEW[0]))
    elif question.kind == "card":
        actions = actions[0], main(_("Turn the card"), ToSitting(sitting.id, named, _TURNED))
    return Screen(
        title_of(sitting.brief, sitting.release.outline),
        body,
        (Group("row", actions),),
        summary=question_number(position, sitting.length),
        timer=None if left is None else Timer(left, _("{minutes}:{seconds} left"), replace(give, at_the_bell=True)),
        if_a_picture_fails=SendReport(sitting.id, named, automatic=True) if may_report(sitting) else None,
        stands_alone=True,
    )


def _feedback(
    study: StudyState, sitting: Sitting, place: ToSitting, answer: Answer, question: Question, helping: Helping | None
) -> Screen:
    report = Button(_(_REPORT), ToReport(sitting.id, place.question))
    body = some(
        _steps(sitting, answer.position, "" if place.said == "thanks" else notice(place.said)),
        *(helping.feedback() if helping else posed(study, sitting, question).answered(answer)),
        answer.skipped and teaches(answer.purpose) and worked_solution(sitting.release, question),
        Button(notice("thanks"), None) if question.item in sitting.reported else report,
    )
    return Screen(
        title_of(sitting.brief, sitting.release.outline),
        body,
        (main(_(words.SEE_RESULT) if sitting.finished else _(words.NEXT_QUESTION), ToSitting(sitting.id)),),
        summary=question_number(answer.position, sitting.length),
        verdict=helping.verdict if helping else verdict_on(answer),
        stands_alone=True,
    )


def _steps(sitting: Sitting, position: int, note: str) -> Steps:
    said = words.joined(question_number(position, sitting.length), note)
    return Steps(tuple("main" if step <= position else "plain" for step in range(sitting.length)), said)


def report(study: StudyState, sitting: Sitting, place: ToReport) -> Screen:
    is_open = not answered(study, sitting, place.question)
    body = some(
        Options("problem", "", tuple(Option(problem.value, _(said)) for problem, said in _PROBLEMS.items())),
        Field("note", _("Add a note (optional)"), "text", longest=LONGEST_NOTE),
        is_open and caption(_("This question will not count, and another will take its place.")),
    )
    back = Button(_(words.GO_BACK), ToSitting(sitting.id, "" if is_open else place.question))
    actions = Group("row", (back, main(_(words.SEND), SendReport(sitting.id, place.question))))
    return Screen(_(_REPORT), body, (actions,), stands_alone=True)


def hand_in(study: StudyState, sitting: Sitting, place: ToHandIn) -> Screen:
    left = sitting.length - len(sitting.answers)
    warning = ngettext(
        "{count} question is left. It will earn no point, and you cannot come back to it.",
        "{count} questions are left. They will earn no points, and you cannot come back to them.",
        left,
    )
    actions = main(_(words.GO_BACK), ToSitting(sitting.id)), Button(_(_HAND_IN), HandIn(sitting.id))
    body = (Banner(_("Stop here?"), warning.format(count=left)),)
    return Screen(sitting.brief.title, body, actions, stands_alone=True)
