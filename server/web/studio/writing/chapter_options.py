"""The list of chapters to pick from."""

from html import escape
from itertools import groupby

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

from server.courses.models import Course


def chapter_options(course: Course, picked: str) -> SafeString:
    """The <option>s, grouped by grade. Built here, since a template loop is slow for a thousand chapters."""
    chapters = course.chapters.order_by("grade", "position").values_list("grade", "key", "title")
    groups = (
        f'<optgroup label="{_label(grade)}">'
        f"{''.join(_option(key, title, picked) for _, key, title in group)}</optgroup>"
        for grade, group in groupby(chapters, lambda chapter: chapter[0])
    )
    return mark_safe("".join(groups))


def _label(grade: int) -> str:
    return escape(gettext("Grade %(grade)s") % {"grade": grade})


def _option(key: str, title: str, picked: str) -> str:
    return f'<option value="{escape(key)}"{" selected" if key == picked else ""}>{escape(title)}</option>'
