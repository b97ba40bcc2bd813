"""“Fix my mistakes”: another go at each question of a finished quiz that earned no point. It changes no score."""

from mobile_app.screens import words
from mobile_app.screens.blocks import Block, Screen, Steps, Text, Tone, caption, main, signpost
from mobile_app.screens.places import ToFix, ToResult
from mobile_app.screens.studying.helping import Helping
from mobile_app.screens.studying.study import StudyState
from notions.advice.marks import marks_of
from notions.course.question import Question
from notions.language import N_, _, ngettext
from notions.learner.progress import question_of
from notions.learner.records import Answer
from notions.quiz.second_try import Round, helps_with, is_put_right, teaches

_TITLE, _BACK = N_("Fix my mistakes"), N_("Back to my result")


class Mistakes:
    """A question that has since been changed, retired or kept for tests is left out, and so is a card.

    A question keeps its numbers: new ones could come up in a later quiz, whose answer would then have been seen.
    """

    def __init__(self, study: StudyState, sitting: str) -> None:
        self._study, self._sitting, self._records = study, sitting, study.records_of([sitting])
        marks = marks_of(sitting, self._records)
        missed = [each for each in marks.answers if not each.correct] if marks and teaches(marks.end.purpose) else []
        self._missed: dict[int, tuple[Answer, Question]] = {
            answer.position: (answer, question)
            for answer in missed
            if (question := question_of(answer, study.release)) and not question.reserved and question.kind != "card"
        }

    def link(self) -> Block | None:
        """For the result."""
        if not (left := self._left()):
            return caption(_("You have fixed every mistake.")) if self._missed else None
        said = ngettext("{count} question to try again", "{count} questions to try again", len(left))
        return signpost("repeat", _(_TITLE), said.format(count=len(left)), self._place_of(left[0]))

    def helping(self, position: int, number: int) -> Helping | None:
        if position not in self._missed or not 1 <= number <= self._place_of(position).round:
            return None
        round = Round.of(*self._missed[position], number, self._records)
        return Helping(self._study.release, round, f"{self._sitting}/{number}")

    def screen(self, place: ToFix) -> Screen:
        back = main(_(_BACK), ToResult(self._sitting))
        if not (helping := self.helping(place.position, place.round)):
            return Screen(_(_TITLE), (Text(_("There is nothing to fix here.")),), (back,), is_missing=True)
        order, left = list(self._missed), self._left()
        summary = _(words.QUESTION_NUMBER).format(number=order.index(place.position) + 1, count=len(order))
        tones: list[Tone] = ["right" if p not in left else "main" if p == place.position else "plain" for p in order]
        progress = Steps(tuple(tones), summary)
        if helping.round.is_open:
            return helping.screen(_(_TITLE), summary, [progress])
        later = [each for each in left if each > place.position]
        onward = main(_(words.NEXT_QUESTION), self._place_of(later[0])) if later else back
        body = (progress, *helping.feedback())
        return Screen(_(_TITLE), body, (onward,), summary=summary, verdict=helping.verdict, stands_alone=True)

    def _left(self) -> list[int]:
        moves = {position: helps_with(answer, self._records) for position, (answer, _) in self._missed.items()}
        return [position for position, own in moves.items() if not any(m.round and is_put_right(m) for m in own)]

    def _place_of(self, position: int) -> ToFix:
        """The round that is under way, or else a new one."""
        answer, question = self._missed[position]
        last = max([1, *(move.round for move in helps_with(answer, self._records))])
        return ToFix(self._sitting, position, last + (not Round.of(answer, question, last, self._records).is_open))


def fix(study: StudyState, place: ToFix) -> Screen:
    return Mistakes(study, place.sitting).screen(place)
