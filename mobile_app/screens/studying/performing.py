"""What each command does in a course. Any of them may come twice, or from a screen that is out of date."""

from contextlib import suppress
from dataclasses import replace

from mobile_app.screens.commands import (
    AnswerSurvey,
    ChooseGrade,
    Command,
    DeclinePlacement,
    Entered,
    Follow,
    GiveAnswer,
    GiveOpinion,
    GoOn,
    HandIn,
    PlanReminder,
    SendReport,
    SetGoal,
    SetWeeklyGoal,
    StartQuiz,
    StartTest,
    text_of,
)
from mobile_app.screens.places import Place, ToChapter, ToFix, ToHome, ToLesson, ToPictures, ToPlan, ToSitting
from mobile_app.screens.studying import opinions, parts, quiz, reminder, task_words, week
from mobile_app.screens.studying.mistakes import Mistakes
from mobile_app.screens.studying.routing import running_test
from mobile_app.screens.studying.study import Study
from notions.advice.planning.goals import NO_GOAL, choice_of, chosen_goal
from notions.course.grading import ASKED_FOR_HELP, Response, check_readable, mark
from notions.course.question import Question
from notions.errors import Refused
from notions.language import _
from notions.learner.brief import Brief
from notions.learner.records import Followed, Problem, Suggested, time_after
from notions.plain import fingerprint
from notions.quiz.second_try import has_help
from notions.quiz.sitting import NO_QUESTIONS, Sitting
from notions.quiz.taking_tests import GRACE, may_report

_BROKEN_PICTURE = "A picture or a recording did not load in the student's browser."


def perform(study: Study, command: Command, entered: Entered) -> Place:
    """Where it leads. Raises `Refused` to keep the student where they are, with the reason."""
    match command:
        case StartQuiz() | StartTest():
            return _start(study, command, entered)
        case GiveAnswer() if sitting := study.sitting(command.sitting):
            return _answer(study, sitting, command, entered)
        case SendReport() if sitting := study.sitting(command.sitting):
            return _report(study, sitting, command, entered)
        case HandIn() if (sitting := study.sitting(command.sitting)) and sitting.is_test and not sitting.finished:
            study.hand_in(sitting)
        case Follow() | SetGoal() | GoOn() if running_test(study) or study.test_begun():
            return ToHome()
        case GoOn():
            return _go_on(study, command, entered)
        case Follow():
            return _follow(study, command)
        case SetGoal():
            return _aim(study, command.goal)
        case GiveOpinion():
            return opinions.give_opinion(study, command)
        case AnswerSurvey():
            return opinions.answer_survey(study, command, entered)
        case SetWeeklyGoal():
            return week.set_goal(study, command)
        case PlanReminder():
            return reminder.plan_reminder(entered)
        case ChooseGrade(grade) if grade in study.outline.grades:
            study.choose_grade(grade)
        case DeclinePlacement():
            study.decline_placement()
    return ToSitting(command.sitting) if isinstance(command, GiveAnswer | SendReport | HandIn) else ToHome()


def _start(study: Study, command: StartQuiz | StartTest, entered: Entered) -> Place:
    wanted = command.assignment if isinstance(command, StartTest) else None
    if test := running_test(study):
        return ToSitting(test.id, said="" if test.brief.assignment == wanted else "test-first")
    if (begun := study.test_begun()) and begun.assignment.id != wanted:
        raise Refused(quiz.notice("test-first"))
    if isinstance(command, StartTest):
        if study.site and (task := study.task(command.assignment)) and task.assignment.sealed:
            raise Refused(task_words.where_to_take(study))
        return ToSitting(study.start_test(command.assignment).id)
    level = text_of(entered, "level") or command.level
    if not (brief := Brief.asked_for(command.purpose, command.chapter, command.notions, level)):
        raise Refused(_(NO_QUESTIONS))
    if begun_before := next((each for each in study.open_quizzes() if each.brief == brief), None):
        return ToSitting(begun_before.id)
    if not command.anyway and parts.chapter_lacking_pictures(study, brief):
        return ToPictures(command.purpose, command.chapter, command.notions)
    return ToSitting(study.start(brief).id)


def _asked(study: Study, sitting: Sitting, ticket: str, grace: float = GRACE) -> Question | None:
    """The question with that ticket, if it is the one that is now asked and there is still time."""
    if sitting.finished or quiz.ticket(study, sitting, sitting.question.item) != ticket:
        return None
    return sitting.question if (study.time_left(sitting) or 0) > -grace else None


def _answer(study: Study, sitting: Sitting, command: GiveAnswer, entered: Entered) -> Place:
    def response_to(question: Question) -> Response:
        if command.for_help and has_help(question, sitting.brief.purpose):
            return ASKED_FOR_HELP
        return () if command.skip else quiz.posed(study, sitting, question).response(command.question, entered)

    entered = {command.question: [command.says]} if command.says else entered
    said, is_late = "", command.at_the_bell or (study.time_left(sitting) or 1) <= 0
    if question := _asked(study, sitting, command.question, study.bell_grace if command.at_the_bell else GRACE):
        shown = command.shown if sitting.last_time <= command.shown <= study.now else sitting.last_time
        try:
            response = response_to(question)
            if not is_late and response != ASKED_FOR_HELP:
                _ask_again_once(study, command, question, response, sitting.release.outline.language)
            sitting = study.answer(sitting, question, response, study.now - shown)
        except Refused:
            if not is_late:
                raise
    if done := quiz.answered(study, sitting, command.question):
        with suppress(Refused):
            said = "" if response_to(done[1]) == done[0].response else "answered"
        if done[0].asked_for_help:
            _go_on(study, GoOn(sitting.id, done[0].position, 0, 0, "help"), {})
    return ToSitting(sitting.id, "" if sitting.is_test or not done or command.says else command.question, said)


def _go_on(study: Study, command: GoOn, entered: Entered) -> Place:
    place: Place
    if command.round:
        place = ToFix(command.sitting, command.position, command.round)
        helping = Mistakes(study, command.sitting).helping(command.position, command.round)
    elif (sitting := study.sitting(command.sitting)) and (helping := quiz.help_with(study, sitting, command.position)):
        place = ToSitting(sitting.id, quiz.ticket(study, sitting, helping.round.answer.item))
    else:
        return ToSitting(command.sitting)
    if helping and (move := helping.move(command, entered)):
        study.add(replace(move, time=max(study.now, move.time)))
    return place


def _ask_again_once(study: Study, command: GiveAnswer, question: Question, response: Response, language: str) -> None:
    """The second tap of a double tap does not use up the second go."""
    check_readable(question, response, language)
    ticket, given = study.near_miss
    if ticket == command.question and (command.is_second or given != fingerprint(response)):
        return
    if (marked := mark(question, response, language)).verdict == "again":
        study.note_near_miss(command.question, fingerprint(response))
        raise Refused(marked.why)


def _report(study: Study, sitting: Sitting, command: SendReport, entered: Entered) -> Place:
    """Once for each question."""
    done = None if sitting.is_test else quiz.answered(study, sitting, command.question)
    question = done[1] if done else _asked(study, sitting, command.question) if may_report(sitting) else None
    if question and question.item not in sitting.reported:
        named, note = text_of(entered, "problem"), text_of(entered, "note").strip()
        problem = Problem(named) if named in tuple(Problem) else Problem.OTHER
        why = (Problem.CANNOT_SHOW, _BROKEN_PICTURE) if command.automatic else (problem, note)
        sitting = study.report(sitting, question, *why)
    is_sent = any(quiz.ticket(study, sitting, item) == command.question for item in sitting.reported)
    said = ("not-shown" if command.automatic else "thanks") if is_sent else ""
    return ToSitting(sitting.id, command.question if done else "", said)


def _follow(study: Study, command: Follow) -> Place:
    """It is recorded once, and only if it is the advice that was recorded: later, the advice may be another."""
    id, chapter, rank, advice = command.sitting, command.chapter, command.rank, study.advice()
    own = study.records_of([id]) if id and chapter in study.outline.graph.chapters else []
    offers = [dict(enumerate([chapter, *each.chapters])) for each in own if isinstance(each, Suggested)]
    if any(offer.get(rank) == chapter for offer in offers):
        study.add(
            Followed(
                id=fingerprint([id, "followed", rank], 32),
                course=study.course,
                time=study.now,
                sitting=id,
                chapter=chapter,
                rank=rank,
            )
        )
    if not rank:
        return ToLesson(chapter, 0)
    suggestion = next((each for each in advice.suggestions if each.chapter.id == chapter), None)
    if suggestion and suggestion.brief:
        return _start(study, parts.start(suggestion.brief), {})
    return ToLesson(chapter, suggestion.lesson) if suggestion and suggestion.lesson is not None else ToChapter(chapter)


def _aim(study: Study, choice: str) -> Place:
    goal = chosen_goal(choice, study.release, study.tasks, study.school_time.now)
    last, dropped = study.learner.past.goal, study.learner.goal
    study.add(replace(goal, time=time_after([last] if last else [], study.now)))
    return ToPlan(choice_of(dropped) if dropped and choice == NO_GOAL else "")
