"""What accepting a draft would put in the course, and what Cinq could check of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from notions.authoring.tag_suggestions import TagKind
from notions.course.numbers import decimal_mark, read_number
from notions.course.question import TYPED_KINDS, Choice, Question
from notions.errors import Refused
from notions.formats.cross_references import with_order
from notions.formats.names import LONGEST_TITLE, one_line
from notions.formats.question_rules import faults_of
from notions.formats.text.markdown import images_in, text_faults
from notions.formats.variants.clashes import clashes
from notions.formats.variants.making import with_variants
from notions.formats.variants.templates import Template
from notions.formats.variants.variables import Variables
from notions.plain import fingerprint, folded
from server.courses.models import Chapter, Course
from server.courses.stored import draft_question
from server.integrations.drafting import arithmetic, shapes
from server.integrations.drafting.models import ModelDraft
from server.integrations.drafting.quotations import passage_with


class Check(NamedTuple):
    verdict: Literal["passed", "failed", "unchecked"]
    words: str  # Markdown


class Tag(NamedTuple):
    kind: TagKind
    title: str
    notion: str  # empty if the course has no such notion yet


@dataclass(frozen=True)
class Proposal:
    """It has a question, an Essential or tags."""

    chapter: Chapter
    source: Question | None = None
    question: Question | None = None  # with no id, if it is new
    essential: str = ""
    tags: Sequence[Tag] = ()
    checks: list[Check] = field(default_factory=list)

    @property
    def is_doubted(self) -> bool:
        return any(check.verdict == "failed" for check in self.checks)

    @property
    def seen(self) -> str:
        """Changes with whatever the reviewer was shown."""
        replaced = self.essential and self.chapter.essential
        tags = [tag.kind + tag.title for tag in self.tags]
        return fingerprint([self.question and self.question.version, self.essential, replaced, tags])


def can_take_variables(question: Question) -> bool:
    """Its key is a number or a formula, and no figure or other part shows the numbers that would change."""
    keys = [choice.text for choice in question.choices if choice.correct]
    is_bound = question.variation or question.passage or question.after or images_in(question.texts)
    has_numbers = all(any(map(str.isdigit, text)) for text in (question.text, "".join(keys)))
    return question.kind in ("single", "numeric", "expression") and has_numbers and not is_bound


def proposal_of(draft: ModelDraft) -> Proposal:
    """Against the course as it now is. Raises `Refused` if the draft could not be accepted as it stands."""
    course, shape = draft.course, shapes.shape_of(draft)
    source = draft_question(course, draft.source) if draft.source else None
    if draft.source and not source:
        raise Refused("The question that it rests on has been retired.")
    if not (chapter := course.chapters.filter(key=source.chapter if source else draft.chapter).first()):
        raise Refused("Its chapter has been removed.")
    proposal = _made(Proposal(chapter, source), shape)
    faults = faults_of(proposal.question) if proposal.question else []
    texts = proposal.question.texts_of_variants if proposal.question else [proposal.essential]
    if faults := faults or [fault for text in texts for fault in text_faults(text)]:
        raise Refused(f"It could not be published: {faults[0]}")
    checks = list(_checks(proposal, shape, course.language))
    if not checks and not proposal.tags:
        checks.append(Check("unchecked", "It states no sum that Cinq can check."))
    if isinstance(shape, shapes.Quoting):
        is_there = any(passage_with(draft.passage, text) for text in (*chapter.lessons, "\n\n".join(chapter.lessons)))
        checks.append(_check(is_there, "Its quotation is in the lesson.", "The lesson no longer has this passage."))
    return replace(proposal, checks=checks)


def _made(blank: Proposal, shape: shapes.Shape) -> Proposal:
    course, source = blank.chapter.course, blank.source
    match shape:
        case shapes.Sibling():
            return replace(blank, question=_question(shape, blank.chapter, source))
        case shapes.Hints(hints=hints) if source and (new := [h for h in _filled(hints) if h not in source.hints]):
            written = replace(source.as_written, hints=(*source.as_written.hints, *new))
            return replace(blank, question=with_variants(written, source.variables, course.language))
        case shapes.Essential(points=points) if any(points):
            lines = (f"- {' '.join(point.split())}" for point in _filled(points))
            return replace(blank, essential="\n".join([f"# {blank.chapter.title}\n", *lines]))
        case shapes.Tags() if tags := _tags(shape, blank.chapter):
            return replace(blank, tags=tags)
    raise Refused("It adds nothing to the course.")


def _question(shape: shapes.Sibling, chapter: Chapter, source: Question | None) -> Question:
    wrong = [Choice(each.answer, feedback=each.misconception) for each in shape.wrong if each.answer]
    question = Question("", chapter.key, "single", "", (Choice(shape.answer, correct=True), *wrong))
    question = replace(question, text=shape.question, explanation=shape.explanation, hints=_filled(shape.hints))
    if isinstance(shape, shapes.FromLesson):
        notion = _notions(chapter.course).get(folded(shape.notion))
        return with_order(replace(question, notions=(notion[0],) if notion else ()))
    assert source
    question = replace(question, notions=source.notions, difficulty=source.difficulty, reserved=source.reserved)
    if not isinstance(shape, shapes.WithVariables):
        return with_order(question)
    if source.kind in TYPED_KINDS:
        question = replace(question, kind=source.kind, choices=question.choices[:1])
        question = replace(question, tolerance=source.tolerance, marking=source.marking)
    if not (variables := _variables(shape)):
        raise Refused("It has no variables.")
    return with_variants(with_order(question), variables, chapter.course.language)


def _variables(shape: shapes.WithVariables) -> str:
    lines = [f"{each.name} = {each.values}" for each in shape.variables if each.name]
    return "\n".join([*lines, f"where {shape.condition}"] if lines and shape.condition else lines)


def _tags(shape: shapes.Tags, chapter: Chapter) -> list[Tag]:
    known, tags = _notions(chapter.course), dict[str, Tag]()
    named: dict[TagKind, list[str]] = {"expected": shape.teaches, "prerequisites": shape.needs}
    for kind, titles in named.items():
        for title in filter(None, (one_line(title, LONGEST_TITLE) for title in titles)):
            notion, title_there = known.get(folded(title), ("", title))
            if notion not in (*chapter.expected, *chapter.prerequisites):
                tags.setdefault(folded(title), Tag(kind, title_there, notion))
    return list(tags.values())


def _notions(course: Course) -> dict[str, tuple[str, str]]:
    return {folded(title): (key, title) for key, title in course.notions.values_list("key", "title")}


def _filled(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, texts)))


def _checks(proposal: Proposal, shape: shapes.Shape, language: str) -> Iterator[Check]:
    stated = [proposal.essential]
    if question := proposal.question:
        # Not the feedback on wrong choices, which may spell a mistake out.
        stated = [text for each in question.variants for text in (each.explanation, *each.hints)]
        if isinstance(shape, shapes.Sibling):
            yield _key_check(shape, proposal.source, language)
            stated.append(shape.calculation)
            if any(first == 1 for first, _ in clashes(question, decimal_mark(language))):
                yield Check("failed", "A wrong choice is worth the same as the right answer.")
    sums = dict(each for text in stated for each in arithmetic.sums_in(text, language))
    yield from [Check("failed", f"This is false: {words}") for words, true in sums.items() if not true][:3]
    if sums and all(sums.values()):
        yield Check("passed", f"The sums that Cinq could read in it are true: {len(sums)}.")


def _key_check(shape: shapes.Sibling, source: Question | None, language: str) -> Check:
    if isinstance(shape, shapes.WithVariables) and source:
        subject, goal = "With the original’s numbers, its formula", "the original’s answer"
        verdict = _gives_the_original(shape, source, language)
    else:
        subject, goal = f"Its calculation, `{one_line(shape.calculation.replace('`', ''), 200)}`,", "its answer"
        verdict = arithmetic.gives(shape.calculation, shape.answer, language)
    if verdict is None:
        return Check("unchecked", "Cinq could not check the right answer. Work it out yourself.")
    return _check(verdict, f"{subject} gives {goal}.", f"{subject} does not give {goal}.")


def _gives_the_original(shape: shapes.WithVariables, source: Question, language: str) -> bool | None:
    try:
        values = {each.name: read_number(each.original, "en") for each in shape.variables if each.name}
        variables = Variables(_variables(shape))
        if not values.keys() >= {*variables.numbers, *variables.words}:
            return None
        answer = Template(shape.answer, variables, decimal_mark(language)).fill(values)
    except Refused:
        return None
    key = next((choice.text for choice in source.choices if choice.correct), "")
    return arithmetic.are_same(key, answer, language)


def _check(passed: bool, if_so: str, if_not: str) -> Check:
    return Check("passed", if_so) if passed else Check("failed", if_not)
