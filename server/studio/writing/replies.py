"""What the writing pages share: where a saved form leads, and the list of chapters to pick from."""

from html import escape
from itertools import groupby
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django_htmx.http import HttpResponseClientRedirect

from notions.errors import Refused
from server.courses.editing import Stale
from server.courses.models import Course
from server.pages.roles import PageRequest

LARGEST_FORM = 4_900_000  # bytes, under Django's own limit


def address(course: Course, page: str, **query: object) -> str:
    return reverse(f"studio:{page}", args=[course.slug]) + (f"?{urlencode(query)}" if query else "")


def done(request: PageRequest, message: str, goal: str) -> HttpResponse:
    """Forms go by htmx, so that a lost connection or a lapsed session leaves what was typed on the page."""
    messages.success(request, message)
    return HttpResponseClientRedirect(goal) if request.htmx else HttpResponseRedirect(goal)


def status_of(error: Refused) -> int:
    return 409 if isinstance(error, Stale) else 400


def chapter_options(course: Course, picked: str) -> SafeString:
    """By grade. A template's loop would take longer than the rest of the page, at a thousand chapters."""
    chapters = course.chapters.order_by("grade", "position").values_list("grade", "key", "title")
    groups = (
        f'<optgroup label="Grade {grade}">{"".join(_option(key, title, picked) for _, key, title in group)}</optgroup>'
        for grade, group in groupby(chapters, lambda chapter: chapter[0])
    )
    return mark_safe("".join(groups))


def _option(key: str, title: str, picked: str) -> str:
    return f'<option value="{escape(key)}"{" selected" if key == picked else ""}>{escape(title)}</option>'
