"""Which version of each question an export held, by which a file that comes back is told from later studio edits."""

from collections.abc import Callable, Iterable
from functools import cache

from django.utils.translation import gettext

from notions.course.content import Course
from notions.course.question import Question
from notions.formats.doubts import asked
from notions.formats.names import one_line
from server.courses import models
from server.courses.stored import stored_question

_EXPORTS_KEPT = 20  # of a course's banks, and as many of its folders


def note_export(row: models.Course, draft: Course, *, is_folder: bool) -> None:
    versions = {question.id: question.version for question in draft.questions}
    exports = row.exports.filter(is_folder=is_folder).order_by("-pk")
    if exports.values_list("versions", flat=True).first() != versions:
        row.exports.create(is_folder=is_folder, versions=versions)
        row.exports.filter(pk__in=list(exports.values_list("pk", flat=True)[_EXPORTS_KEPT:])).delete()


def exported_before_edits(
    row: models.Course, drafts: Iterable[Question], file_says: Callable[[Question], bool], *, is_folder: bool
) -> dict[str, Question]:
    """As they were exported, those of `drafts` that have been edited since. `drafts` are those that a file has.

    The file is taken for the export with the most questions that it `file_says` too. In a tie it is the oldest, so
    that every edit that may be later counts.
    """
    exports = list(row.exports.filter(is_folder=is_folder).order_by("pk").values_list("versions", flat=True))
    if not exports:
        return {}
    versions = {question.id: question.version for question in drafts}
    disputed = [id for id in versions if len({export.get(id) for export in exports}) > 1]

    @cache
    def is_in_file(id: str, version: str) -> bool:
        return bool((old := stored_question(row, id, version)) and file_says(old))

    held = max(exports, key=lambda export: sum(is_in_file(id, export[id]) for id in disputed if id in export))
    edited = (
        stored_question(row, id, held[id]) for id, version in versions.items() if held.get(id, version) != version
    )
    return {question.id: question for question in edited if question}


def keeps_the_edit(draft: Question, in_file: Question) -> bool:
    """A question is kept whole, since the studio's wording with the file's key may make no sense."""
    question = gettext("The file would replace an edit that was made in the studio to “%(text)s”.") % {
        "text": one_line(draft.text, 80)
    }
    readings = {"course": gettext("Keep the studio's"), "file": gettext("Take the file's")}
    if in_file.text != draft.text:
        readings["file"] = gettext("Take the file's: “%(text)s”") % {"text": one_line(in_file.text, 80)}
    return asked(f"edit-{draft.id}", question, readings, "course") == "course"
