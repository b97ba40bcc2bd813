"""What help a student took with a question that they missed, and how it ended."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.utils.translation import gettext, ngettext

from notions.learner.records import Answer, Help, Record
from notions.quiz.second_try import helps_with, is_put_right
from server.traces import models


@dataclass(frozen=True)
class HelpNeeded:
    hints: int  # in the quiz
    steps: int
    ending: str

    @property
    def was_helped(self) -> bool:
        return bool(self.hints or self.steps)

    @property
    def words(self) -> str:
        hints = ngettext("%(count)s hint", "%(count)s hints", self.hints) % {"count": self.hints}
        steps = ngettext("%(count)s worked step", "%(count)s worked steps", self.steps) % {"count": self.steps}
        taken = [words for words, count in ((hints, self.hints), (steps, self.steps)) if count]
        return ", ".join(filter(None, [*taken, self.ending]))


def help_needed(answer: Answer, records: Iterable[Record]) -> HelpNeeded:
    return _summed_up(helps_with(answer, records))


def help_needed_for(rows: Collection[int]) -> dict[int, HelpNeeded]:
    """By the key of each answer's row, for those that any help or further try followed."""
    answers = models.Record.objects.filter(pk__in=rows)
    named = {(student, id): pk for pk, student, id in answers.values_list("pk", "student_id", "uid")}
    moves = defaultdict[int, list[Help]](list)
    helps = models.Record.objects.filter(
        kind=Help.kind, student__in=answers.values("student"), sitting__in=answers.values("sitting")
    )
    for move, student in helps.read_with("student_id"):
        if pk := named.get((student, move.answer)):
            moves[pk].append(move)
    return {pk: _summed_up(own) for pk, own in moves.items()}


def _summed_up(moves: list[Help]) -> HelpNeeded:
    in_quiz = Counter(each.move for each in moves if not each.round)
    if right := [each.round for each in moves if is_put_right(each)]:
        ending = gettext("fixed after the quiz") if min(right) else gettext("then right")
    else:
        ending = gettext("not right yet") if any(each.move != "reveal" for each in moves) else ""
    return HelpNeeded(in_quiz["hint"], in_quiz["step"], ending)
