"""The screen of a missed question while the student goes on with it, and its feedback once they are done."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from mobile_app.screens import words
from mobile_app.screens.blocks import (
    Block,
    Button,
    Group,
    Marked,
    Passage,
    Screen,
    Verdict,
    caption,
    card,
    heading,
    main,
    signpost,
    some,
)
from mobile_app.screens.commands import Entered, GiveAnswer, GoOn
from mobile_app.screens.studying.answering.form import verdict
from mobile_app.screens.studying.questions import Posed
from notions.course.question import TYPED_KINDS, Question
from notions.course.release import Release
from notions.language import N_, _
from notions.learner.records import Help
from notions.quiz.second_try import Round

_FIRST_HINT, _FIRST_STEP = N_("Give me a hint"), N_("Show me step by step")


def offer_of_help(question: Question, ask: GiveAnswer) -> Block:
    """Before the first answer, when help has a price."""
    cost = _("With help, this question earns no point.")
    return signpost("book", _(_FIRST_HINT if question.hints else _FIRST_STEP), cost, ask)


class Helping:
    """`secret` fixes the order of choices, as in `Posed`."""

    def __init__(self, release: Release, round: Round, secret: str) -> None:
        self._release, self.round, self._secret = release, round, secret

    def move(self, command: GoOn, entered: Entered) -> Help | None:
        """None if the command comes from a screen that is out of date. Raises `Refused` to ask again."""
        round = self.round
        if not round.is_open or command.turn != len(round.moves):
            return None
        if command.wants == "check":
            return round.trying(self._posed(round.asked).response(self._name, entered), self._release.outline.language)
        return round.revealing() if command.wants == "answer" else round.helping()

    def screen(self, title: str, summary: str, progress: Iterable[Block]) -> Screen:
        """The question, what has happened since in order, and the one thing that is asked now."""
        round, answer = self.round, self.round.answer
        check = GoOn(answer.sitting, answer.position, round.number, len(round.moves), "check")
        question, _inputs = _split(self._posed(round.question).asking(self._name))
        wording, inputs = _split(self._posed(round.asked).asking(self._name))
        story = list(self._story())
        if story:
            story[-1] = replace(story[-1], is_new=True)
        back = round.steps_shown and not round.step
        body = some(
            *progress,
            *(_plain(question) if round.steps_shown else question),
            *story,
            bool(label := self._help_label) and Button(label, replace(check, wants="help")),
            *((heading(_("Back to the question")), *wording[-1:]) if back else ()),
            *inputs,
        )
        actions = Button(_("Show the answer"), replace(check, wants="answer")), main(_(words.CHECK), check)
        return Screen(title, body, (Group("row", actions),), summary=summary, stands_alone=True)

    @property
    def verdict(self) -> Verdict:
        if self._is_right:
            return Verdict("right", _("You got there!"))
        return Verdict("muted", _("Here is the answer")) if self.round.made("reveal", 0) else verdict(False)

    def feedback(self) -> tuple[Block, ...]:
        question = self.round.question
        return some(
            *self._posed(question).with_key(*self.round.last_try(0)),
            self._is_right and caption(_("Your score counts only first answers without help.")),
            not self._is_right and worked_solution(self._release, question),
        )

    @property
    def _is_right(self) -> bool:
        return self.round.last_try(0)[1]

    @property
    def _name(self) -> str:
        """Of the input, which starts empty for each try but keeps what is in it over a hint."""
        round = self.round
        return f"try-{round.answer.position}-{round.number}-{round.step}-{len(round.made('try', round.step))}"

    @property
    def _help_label(self) -> str:
        round = self.round
        if round.next_help == "hint":
            return _("Another hint") if round.made("hint", round.step) else _(_FIRST_HINT)
        return "" if not round.next_help else _("Next step") if round.steps_shown else _(_FIRST_STEP)

    def _story(self) -> Iterator[Group]:
        """A step that is settled is one card, without the tries and hints that it took."""
        round = self.round
        for event in round.events:
            if event.move == "step":
                yield self._step(event.step)
            elif (asked := round.asked_in(event.step)) and event.step in (0, round.step):
                yield self._hint(asked, event) if event.move == "hint" else self._wrong_try(asked, event)

    def _hint(self, asked: Question, event: Help) -> Group:
        place = self.round.made("hint", event.step).index(event)
        said = _("Hint {number} of {count}").format(number=place + 1, count=len(asked.hints))
        return card(caption(said), Passage(self._release, asked.chapter, asked.hints[place]))

    def _wrong_try(self, asked: Question, event: Help) -> Group:
        """Where an answer has several parts, marking them would give the others away."""
        marks = self._posed(asked).with_key(event.response)
        wrong = [each for each in marks if isinstance(each, Marked) and each.verdict and each.verdict.tone == "wrong"]
        is_whole = asked.kind in ("single", *TYPED_KINDS)
        return card(Verdict("wrong", _("Not quite. Try once more.")), *(wrong if is_whole else ()))

    def _step(self, number: int) -> Group:
        round = self.round
        if not (asked := round.asked_in(number)):
            told: Iterable[Block] = _told(self._release, round.question, number)
        elif round.is_settled(number):
            told = _plain(self._posed(asked).with_key(*round.last_try(number)))
        else:
            told, _inputs = _split(self._posed(asked).asking(self._name))
        return card(_step_number(round.question, number), *told)

    def _posed(self, question: Question) -> Posed:
        return Posed(self._release, question, self._secret)


def worked_solution(release: Release, question: Question) -> Group | None:
    """Every step, with its key."""
    cards = []
    for number in range(1, len(question.steps) + 1):
        asked = question.step_question(number)
        key = asked and Posed(release, asked, "").with_key()
        cards.append(card(_step_number(question, number), *_plain(key or _told(release, question, number))))
    return Group("list", tuple(cards)) if cards else None


def _told(release: Release, question: Question, number: int) -> tuple[Block, ...]:
    return (Passage(release, question.chapter, question.steps[number - 1].text),)


def _step_number(question: Question, number: int) -> Block | None:
    return caption(_("Step {number} of {count}").format(number=number, count=len(question.steps)))


def _is_wording(block: Block) -> bool:
    return isinstance(block, Passage) and block.style == "question"


def _split(asking: tuple[Block, ...]) -> tuple[tuple[Block, ...], tuple[Block, ...]]:
    """A question's wording, and its inputs."""
    end = max((place for place, block in enumerate(asking, 1) if _is_wording(block)), default=0)
    return asking[:end], asking[end:]


def _plain(blocks: Iterable[Block]) -> list[Block]:
    """Only what is being asked now stands out as a question."""
    return [replace(b, style="body") if isinstance(b, Passage) and _is_wording(b) else b for b in blocks]
