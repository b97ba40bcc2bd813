"""What a reader makes of a question bank. Each question of the file is either found or skipped."""

from dataclasses import dataclass, field

from notions.course.question import Question


@dataclass(frozen=True)
class Found:
    """A question that is fit to publish.

    Its `id` is the file's own id or name for it, and its `chapter` the title of its category or sheet. Either may be
    empty and neither need be unique: joining a course settles both.
    """

    where: str  # such as "line 12", "question 3 (Fractions)" or "sheet Algebra, row 4"
    question: Question
    notes: tuple[str, ...] = ()  # what was lost on the way, such as partial credit


@dataclass(frozen=True)
class Skipped:
    where: str
    reason: str


@dataclass
class QuestionBank:
    found: list[Found] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    media: dict[str, bytes] = field(default_factory=dict)  # by the name that the questions' Markdown uses
