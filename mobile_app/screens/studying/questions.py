"""A question with all that it depends on, what was entered as a response, and the feedback on it."""

from collections.abc import Sequence

from mobile_app.screens.blocks import Block, Fold, Listed, Passage, Verdict, caption, card, some
from mobile_app.screens.commands import Entered
from mobile_app.screens.studying.answering.form import KEY, YOURS, Form, verdict
from mobile_app.screens.studying.answering.gapped import Gapped
from mobile_app.screens.studying.answering.ordered import Ordered
from mobile_app.screens.studying.answering.paired import Paired
from mobile_app.screens.studying.answering.picked import Picked
from mobile_app.screens.studying.answering.recalled import Recalled
from mobile_app.screens.studying.answering.typed import Typed
from notions.course.grading import Response
from notions.course.problems import parts_before
from notions.course.question import TYPED_KINDS, Question
from notions.course.release import Release
from notions.language import N_, _
from notions.learner.records import Answer

_FORMS: dict[str, type[Form]] = {"matching": Paired, "gaps": Gapped, "ordering": Ordered, "card": Recalled}
_SKIPPED = N_("Skipped")
_SHORT_PASSAGE = 200  # characters. It is often the instruction, without which the answer makes no sense.
_PARTS_IN_VIEW = 2  # of those before; any others are folded away


def verdict_on(answer: Answer) -> Verdict:
    if answer.asked_for_help:
        return Verdict("muted", _("You asked for help"))
    return Verdict("muted", _(_SKIPPED)) if answer.skipped else verdict(answer.correct)


class Posed:
    """One question in one sitting. `secret` fixes its order, which nobody without it can undo.

    A problem's earlier parts are shown with their keys. In a test, its answers so far, `tested`, stand in for them.
    """

    def __init__(
        self, release: Release, question: Question, secret: str, tested: Sequence[Answer] | None = None
    ) -> None:
        self._release, self._question, self._secret, self._tested = release, question, secret, tested
        form = Typed if question.kind in TYPED_KINDS else _FORMS.get(question.kind, Picked)
        self._form = form(release, question, f"{secret}/{question.id}")

    def asking(self, name: str) -> tuple[Block, ...]:
        earlier = self._earlier_parts()
        folded, shown = earlier[:-_PARTS_IN_VIEW], earlier[-_PARTS_IN_VIEW:]
        fold = bool(folded) and Fold(_("Earlier parts"), folded)
        return some(self._passage(), fold, *shown, self._text, *self._form.inputs(name))

    def response(self, name: str, entered: Entered) -> Response:
        """Raises `Refused` if what was entered is no whole answer."""
        return self._form.response(name, entered)

    def entry(self, name: str, response: Response) -> Entered:
        """What to enter to give that response."""
        return self._form.entry(name, response)

    def answered(self, answer: Answer) -> tuple[Block, ...]:
        return self.with_key(() if answer.asked_for_help else answer.response or (), answer.correct)

    def with_key(self, response: Response = (), correct: bool = False) -> tuple[Block, ...]:
        question, passage = self._question, self._passage()
        is_short = len(question.passage) <= _SHORT_PASSAGE
        before = some(None if is_short else passage, *self._earlier_parts())
        why = Passage(self._release, question.chapter, question.explanation, "explanation")
        return some(
            passage if is_short else None,
            bool(before) and Fold(_("What came before"), before),
            self._text,
            *self._form.marked(response, correct),
            bool(question.explanation) and card(caption(_("Why")), why),
        )

    @property
    def _text(self) -> Passage:
        return Passage(self._release, self._question.chapter, self._question.shown_text, "question")

    def _passage(self) -> Block | None:
        return card(self._form.passage(self._question.passage)) if self._question.passage else None

    def _earlier_parts(self) -> tuple[Block, ...]:
        if not self._question.after:
            return ()
        blocks: list[Block] = []
        passages = {"", self._question.passage}
        for part in parts_before(self._question, self._release.text(self._question.chapter).questions):
            given = next((each.response for each in self._tested or () if each.question == part.id), None)
            form = Posed(self._release, part, self._secret)._form
            said = form.said(None if self._tested is None else given or ())
            blocks.append(
                card(
                    None if part.passage in passages else form.passage(part.passage),
                    form.passage(part.shown_text),
                    caption(_(KEY) if self._tested is None else _(YOURS) if said else _(_SKIPPED)),
                    Listed(tuple(said), is_numbered=part.kind in ("gaps", "ordering")),
                )
            )
            passages.add(part.passage)
        return tuple(blocks)
