"""The studio's file work: previewing a file, importing it, adding past answers, and exporting the draft."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext, gettext_noop, ngettext

from notions.errors import Refused, Stale
from notions.formats.doubts import Doubts, doubting
from server.accounts.models import Role, User
from server.courses.drafts import load_draft
from server.courses.exported_versions import note_export
from server.courses.exporting import FileFormat, as_file, not_carried
from server.courses.import_summary import outcome_words
from server.courses.importing import Consent, carry_out
from server.courses.models import Course
from server.courses.scratch import OF_ANSWERS, Scratch
from server.web.studio.access import address
from server.web.studio.importing.uploads import Summary, Upload

if TYPE_CHECKING:
    from server.traces.importing import PastAnswers

ANSWERS_GONE = gettext_noop(
    "The file waited too long, or a student was erased meanwhile, so no answers were "
    "added. Send it again, without the rows of anyone who was erased."
)


@dataclass(frozen=True)
class WorkContext:
    course: Course
    user: User
    progress: Callable[[str], None] = lambda _: None


@dataclass(frozen=True)
class Ending:
    goal: str = ""  # the address to redirect to
    news: str = ""
    refusal: str = ""


@dataclass(frozen=True)
class Export:
    format: FileFormat
    not_carried: list[str]


def preview_file(context: WorkContext, token: str) -> Ending:
    Upload.received(context.course, context.user, token).plan(context.progress)
    return Ending(address(context.course, "import_preview", upload=token))


def import_file(context: WorkContext, token: str, *, retire_missing: bool, bring_back: bool) -> Ending:
    course, upload = context.course, Upload.received(context.course, context.user, token)
    context.progress(gettext("Importing %(name)s") % {"name": upload.name})
    consent, shown = Consent(retire_missing, bring_back), upload.prepared()
    try:
        done = carry_out(course.slug, shown, consent)
    except Stale:
        # An edit elsewhere in the course is no reason to ask twice.
        fresh = upload.again(upload.summary().options)
        fresh.plan(context.progress)
        if not fresh.summary().plan or (now := fresh.prepared()).plan != shown.plan:
            return Ending(address(course, "import_preview", upload=fresh.token, stale="yes"))
        done = carry_out(course.slug, now, consent)
        fresh.discard()
    upload.discard()
    outcome = outcome_words(shown.plan, done)
    news = gettext("Imported %(file)s: %(outcome)s.") % {"file": shown.plan.file, "outcome": outcome}
    if not course.releases.exists():
        return Ending(address(course, "next_steps"), news)
    if any(not chapter.expected for chapter in shown.plan.new_chapters):
        return Ending(
            address(course, "chapters", lacks="expected"),
            news + " " + gettext("Now tag these chapters, and then publish."),
        )
    return Ending(address(course, "chapters"), news + " " + gettext("Students see it once you publish."))


def preview_answers(context: WorkContext, token: str) -> Ending:
    with _past_answers(context, token) as (upload, past, doubts):
        upload.write("outcome", past.outcome())
        upload.write("summary", replace(upload.read("received", Summary), doubts=doubts.met))
    return Ending(address(context.course, "answers_preview", upload=token))


def add_answers(context: WorkContext, token: str) -> Ending:
    with _past_answers(context, token) as (upload, past, _):
        done = past.add(time.time(), context.progress)
    upload.discard()
    students, known = (
        ngettext("%(number)s student", "%(number)s students", done.students) % {"number": intcomma(done.students)},
        done.answers - done.added,
    )
    news = ngettext(
        "Added %(number)s answer from %(students)s.", "Added %(number)s answers from %(students)s.", done.added
    ) % {"number": intcomma(done.added), "students": students}
    news += " " + gettext("The course already had %(known)s of the file's answers.") % {"known": intcomma(known)}
    if done.erased:
        news += " " + ngettext(
            "Left out %(number)s erased student.", "Left out %(number)s erased students.", done.erased
        ) % {"number": intcomma(done.erased)}
    return Ending(address(context.course, "import"), news)


@contextmanager
def _past_answers(context: WorkContext, token: str) -> Iterator[tuple[Upload, "PastAnswers", Doubts]]:
    from server.traces.importing import PastAnswers  # a server that only syncs need not load the fitting code

    if not (upload := Upload.find(context.course, context.user, token, OF_ANSWERS)):
        raise Refused(gettext(ANSWERS_GONE))
    with upload.reading() as path, doubting(upload.read("received", Summary).options.answers) as doubts:
        if context.user.role != Role.ADMIN:
            raise Refused(gettext("Only an admin may add past answers."))
        yield upload, PastAnswers(path, context.course), doubts


def undo_answers(context: WorkContext, number: int) -> Ending:
    from server.lifecycle.undoing_imports import undo_import

    removed = undo_import(context.course, number)
    return Ending(
        address(context.course, "import"),
        ngettext("Took %(number)s answer out of the course.", "Took %(number)s answers out of the course.", removed)
        % {"number": intcomma(removed)},
    )


def export_draft(context: WorkContext, format: FileFormat) -> Ending:
    context.progress(gettext("Writing the file"))
    draft = load_draft(context.course)
    data, scratch = as_file(draft, format), Scratch.new(context.course, context.user)
    note_export(context.course, draft, is_folder=format == "zip")
    scratch.write_bytes("exported", data)
    scratch.write("export", Export(format, not_carried(draft, format)))
    return Ending(address(context.course, "exported", export=scratch.token))


# Queued jobs store these names.
BY_NAME: dict[str, Callable[..., Ending]] = {
    work.__name__: work
    for work in (preview_file, import_file, preview_answers, add_answers, undo_answers, export_draft)
}
