"""The list of a course's questions."""

from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpResponse, HttpResponseRedirect
from django.utils.translation import gettext, ngettext

from notions.errors import Refused
from notions.formats.question_rules import faults_of
from server.courses.models import Course
from server.courses.questions import find_questions, find_retired, move, retire
from server.courses.stored import questions_at
from server.web.shared.journal import undoable
from server.web.shared.params import page_of
from server.web.shared.roles import PageRequest
from server.web.studio.access import show, studio_page
from server.web.studio.writing.chapter_options import chapter_options
from server.web.studio.writing.question_form import KINDS
from server.web.studio.writing.text_input import tidy

PER_PAGE = 20
_LONGEST_SEARCH = 200


@studio_page
def questions(request: PageRequest, course: Course) -> HttpResponse:
    if request.method == "POST":
        try:
            messages.success(request, _act_on_ticked(request, course))
        except Refused as error:
            messages.error(request, str(error))
        return HttpResponseRedirect(request.get_full_path())
    asked = {name: tidy(request.GET.get(name, ""))[:_LONGEST_SEARCH] for name in ("words", "chapter", "kind")}
    find = find_retired if request.GET.get("retired") else find_questions
    page = page_of(request, find(course, **asked), PER_PAGE)
    found = questions_at(list(page))
    keys = {asked["chapter"], *(question.chapter for question in found)}
    titles = dict(course.chapters.filter(key__in=keys).values_list("key", "title"))
    shown = {
        "page": page,
        "rows": [(q, KINDS[q.kind], titles.get(q.chapter, q.chapter), bool(faults_of(q))) for q in found],
        "asked": asked,
        "retired": find is find_retired,
        "kinds": KINDS,
        "chapter_title": titles.get(asked["chapter"]),
        "chapter_options": chapter_options(course, asked["chapter"]),
    }
    return show(request, course, "writing/questions", shown)


def _act_on_ticked(request: PageRequest, course: Course) -> str:
    ticks = (tidy(tick).partition(" ") for tick in request.POST.getlist("ticked"))
    if not (seen := {key: version for version, _, key in ticks}):
        raise Refused(gettext("Tick some questions first."))
    count = len(seen)
    if request.POST.get("do") == "retire":
        with undoable(request, course.questions.filter(key__in=seen)):
            retire(course, seen)
        return ngettext(
            "Retired %(number)s question. Past answers are kept, and the Retired list can bring a question back.",
            "Retired %(number)s questions. Past answers are kept, and the Retired list can bring a question back.",
            count,
        ) % {"number": intcomma(count)}
    if not (goal := tidy(request.POST.get("goal", ""))):
        raise Refused(gettext("Choose the chapter to move them to."))
    move(course, seen, goal)
    return ngettext("Moved %(number)s question.", "Moved %(number)s questions.", count) % {"number": intcomma(count)}
