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


@dataclass(frozen=True)
class FoundChapter:
    """Its questions name it by its title."""

    title: str
    lessons: tuple[str, ...] = ()
    expected: tuple[str, ...] = ()
    prerequisites: tuple[str, ...] = ()


@dataclass
class QuestionBank:
    found: list[Found] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    media: dict[str, bytes] = field(default_factory=dict)  # by the name that the questions' Markdown uses
    # What only a book or a document has.
    chapters: list[FoundChapter] = field(default_factory=list)
    notions: dict[str, str] = field(default_factory=dict)  # titles, by id
    notes: list[str] = field(default_factory=list)  # on the file as a whole
    title: str = ""
    licence: str = ""
    credits: str = ""

    @property
    def lessons(self) -> list[str]:
        return [lesson for chapter in self.chapters for lesson in chapter.lessons]
