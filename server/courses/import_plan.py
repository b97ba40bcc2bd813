"""What an import will do. A preview shows it, and confirming carries out this very plan."""

from dataclasses import dataclass, field
from typing import Literal

from notions.course.content import Chapter, Notion
from notions.course.question import Question
from notions.formats.banks.bank import Skipped
from server.courses.banks.lineage import LastImport

# missing: in the file's earlier copy but not in this one. retired: in the file, but retired in the studio since.
Status = Literal["changed", "new", "missing", "retired", "same"]


@dataclass(frozen=True)
class Options:
    chapter: str = ""  # the id or title of the chapter for questions without a category
    grade: int | None = None  # of new chapters
    corrects: int | None = None  # an earlier file's number; 0 for none; None to find out
    columns: dict[str, str] | None = None  # what a table's headings hold
    language: str = ""  # of a course that does not exist yet
    answers: dict[str, str] = field(default_factory=dict)  # to the file's doubts, in the studio


@dataclass(frozen=True)
class QuestionChange:
    status: Status
    question: Question  # as it will be
    where: str = ""
    before: Question | None = None
    notes: tuple[str, ...] = ()

    @property
    def keeps_statistics(self) -> bool:
        return self.before is not None and self.before.item == self.question.item


@dataclass(frozen=True)
class ImportPlan:
    kind: Literal["bank", "chapters", "folder"]
    file: str
    changes: tuple[QuestionChange, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    new_chapters: tuple[Chapter, ...] = ()
    changed_chapters: tuple[tuple[Chapter, Chapter], ...] = ()  # before and after
    new_notions: tuple[Notion, ...] = ()
    others: tuple[str, ...] = ()  # in words, what else the file changes
    lessons: dict[str, tuple[str, ...]] = field(default_factory=dict)  # all of each chapter whose lessons change
    lesson_marks: tuple[str, ...] = ()  # of the file's own
    header: dict[str, str] = field(default_factory=dict)  # the course's title, licence and credits, where they change
    notes: tuple[str, ...] = ()  # on the file as a whole
    corrects: int | None = None
    remembered: LastImport = field(default_factory=LastImport)

    @property
    def changes_something(self) -> bool:
        frame = self.new_chapters or self.changed_chapters or self.new_notions or self.others or self.lessons
        return bool(frame or self.having("changed", "new", "missing", "retired"))

    def having(self, *statuses: Status) -> list[QuestionChange]:
        return [change for change in self.changes if change.status in statuses]
