"""A bank's text with nothing to answer. It is the passage of what follows, up to the next heading or text."""

from collections.abc import Callable
from dataclasses import replace

from notions.errors import Refused
from notions.formats.banks.bank import Found, QuestionBank, Skipped
from notions.formats.banks.checking import faults_of_text

NO_QUESTION_FOLLOWS = "it is a passage with no answers, and no question follows it."
_SHOWN = "it is a passage, not a question. It is shown above"


def checked(passage: str, bank: QuestionBank) -> str:
    """Empty if it has only stray signs."""
    if faults := faults_of_text(passage, bank.media):
        raise Refused(faults[0].rstrip(".") + ".")
    return passage if any(map(str.isalnum, passage)) else ""


def under(passage: str, found: Found) -> Found:
    whole = "\n\n".join(filter(None, [passage, found.question.passage]))
    return replace(found, question=replace(found.question, passage=whole))


def left_out(bank: QuestionBank) -> tuple[Skipped, ...]:
    """What an import loses: all that was skipped, but the passages that stand above a question."""
    return tuple(each for each in bank.skipped if not each.reason.startswith(_SHOWN))


class Passages:
    """A passage is listed as skipped, so that everything in the file is accounted for."""

    def __init__(self, bank: QuestionBank) -> None:
        self._bank = bank
        self._open: tuple[str, str, int, int] | None = None  # its place, its text, and how many were found and skipped

    def begin(self, where: str, read: Callable[[], str]) -> None:
        self.end()
        try:
            text, reason = checked(read(), self._bank), NO_QUESTION_FOLLOWS
        except Refused as error:
            text, reason = "", str(error)
        self._open = where, text, len(self._bank.found), len(self._bank.skipped)
        self._bank.skipped.append(Skipped(where, reason))

    def end(self) -> None:
        if not self._open:
            return
        (where, text, first, listed), bank, self._open = self._open, self._bank, None
        is_lost = bank.skipped[listed].reason != NO_QUESTION_FOLLOWS
        lost = (f"It follows a passage that could not be read ({where}). Check that it can do without.",) * is_lost
        for place, found in enumerate(bank.found[first:], first):
            bank.found[place] = under(text, replace(found, notes=found.notes + lost))
        if text and (count := len(bank.found) - first):
            above = "the question that follows" if count == 1 else f"each of the {count:,} questions that follow"
            bank.skipped[listed] = Skipped(where, f"{_SHOWN} {above}.")
