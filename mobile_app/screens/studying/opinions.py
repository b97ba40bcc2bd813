"""Asking a student what they think of the suggestions: one tap now and then, and a survey while one is open."""

from dataclasses import replace

from irt.tracer import DAY
from mobile_app.screens import words
from mobile_app.screens.blocks import (
    Banner,
    Block,
    Button,
    Group,
    Link,
    Option,
    Options,
    Screen,
    Text,
    caption,
    card,
    main,
    signpost,
    some,
)
from mobile_app.screens.commands import AnswerSurvey, Entered, GiveOpinion, text_of
from mobile_app.screens.places import Place, ToHome, ToResult, ToSurvey
from mobile_app.screens.studying.study import Study, StudyState
from notions.errors import Refused
from notions.language import N_, _
from notions.learner.brief import Purpose
from notions.learner.records import Answer, Followed, Opinion, SittingEnd, SurveyReply, new_id
from notions.learner.survey import QUESTIONS, is_complete
from notions.plain import fingerprint

_LEFT_IN_PEACE = 4 * DAY  # after being asked, whether or not the student replied
_SURVEY = N_("Tell us what you think")
_SAME_VISIT = 3600.0  # seconds from a tap on a suggestion to its quiz, and from the quiz's end to the question


def did_it_help(study: StudyState, sitting: str) -> Block | None:
    """For a quiz's result."""
    if not (asked := _asked_after(study, sitting)):
        return None
    if asked.helped is not None:
        return caption(_("Thank you. That helps to make the suggestions better."))
    replies = (
        Button(_("Yes, it helped"), GiveOpinion(sitting, helped=True)),
        Button(_("No, it did not"), GiveOpinion(sitting)),
    )
    return card(Text(_("Cinq suggested this chapter. Did it help you?")), Group("row", replies))


def note_asked(study: Study, sitting: str) -> None:
    if (asked := _asked_after(study, sitting)) and asked.helped is None:
        study.add(asked)


def give_opinion(study: Study, command: GiveOpinion) -> Place:
    if (asked := _asked_after(study, command.sitting)) and asked.helped is None:
        study.add(replace(asked, id=fingerprint([asked.sitting, "opinion"], 32), time=study.now, helped=command.helped))
    return ToResult(command.sitting)


def _asked_after(study: StudyState, sitting: str) -> Opinion | None:
    """The student's verdict on that sitting, or else the note that it is asked for. None if it is not."""
    lately = study.records_of_kind(Opinion, study.now - _LEFT_IN_PEACE)
    if own := [each for each in lately if each.sitting == sitting]:
        return max(own, key=lambda each: each.helped is not None)
    if lately or not (tap := _tap_behind(study, sitting)):
        return None
    strategy = next((each.strategy for each in study.records_of([tap.sitting]) if isinstance(each, SittingEnd)), None)
    id = fingerprint([sitting, "asked"], 32)
    return Opinion(id=id, course=study.course, time=study.now, sitting=sitting, strategy=strategy)


def _tap_behind(study: StudyState, sitting: str) -> Followed | None:
    """The suggestion that led to a chapter's quiz which has just ended."""
    own = study.records_of([sitting])
    end = next((each for each in own if isinstance(each, SittingEnd)), None)
    if not end or end.purpose is not Purpose.CHAPTER or study.now - end.time > _SAME_VISIT:
        return None
    began = min((each.time for each in own if isinstance(each, Answer)), default=end.time)
    taps = study.records_of_kind(Followed, began - _SAME_VISIT)
    leading = (tap for tap in taps if tap.rank and tap.chapter == end.chapter and tap.time <= began)
    return max(leading, key=lambda tap: tap.time, default=None)


def survey_link(study: StudyState) -> Link | None:
    """For home. A student who has finished no chapter has seen too few suggestions to judge them."""
    if not study.survey or not study.learner.past.studied or _reply(study):
        return None
    return signpost("person", _(_SURVEY), _("Five quick questions about the suggestions."), ToSurvey())


def survey(study: StudyState, place: ToSurvey) -> Screen:
    title, home = _(_SURVEY), (main(_(words.DONE), ToHome()),)
    if not study.survey:
        return Screen(title, (Banner(_("No survey is open")),), home)
    if _reply(study):
        return Screen(title, (Banner(_("Thank you!"), _("You will not be asked these questions again.")),), home)
    why = _("After a quiz, Cinq suggests what to study next. This is not marked, and teachers see only totals.")
    questions = (
        Options(f"q{number}", _(question.words), _scale(question.scale)) for number, question in enumerate(QUESTIONS)
    )
    actions = main(_(words.SEND), AnswerSurvey(study.survey)), Button(_("No thanks"), AnswerSurvey(study.survey, True))
    return Screen(title, some(Text(why), *questions), actions)


def answer_survey(study: Study, command: AnswerSurvey, entered: Entered) -> Place:
    if command.survey == study.survey and not _reply(study):
        typed = [] if command.decline else [text_of(entered, f"q{number}") for number in range(len(QUESTIONS))]
        points = tuple(int(each) for each in typed if len(each) == 1 and each.isdecimal())
        if not command.decline and not is_complete(points):
            raise Refused(_("Pick an answer to each question."))
        study.add(SurveyReply(id=new_id(), course=study.course, time=study.now, survey=study.survey, points=points))
    return ToHome() if command.decline else ToSurvey()


def _scale(labels: tuple[str, ...]) -> tuple[Option, ...]:
    return tuple(Option(str(point), _(label)) for point, label in enumerate(labels, 1))


def _reply(study: StudyState) -> SurveyReply | None:
    return next((each for each in study.records_of_kind(SurveyReply) if each.survey == study.survey), None)
