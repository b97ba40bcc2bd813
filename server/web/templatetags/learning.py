"""What a student's pages share: a course's own words, and mastery as a bar."""

from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from mobile_app.screens.progress_wording import standing_words
from notions.learner.mastery import Mastery, Standing
from server.web.student.access import Study
from server.web.templatetags.words import in_language

register = template.Library()


@register.filter
def of_course(words: str, study: Study) -> SafeString:
    """A title, marked so that it is voiced in the course's language and keeps its direction inside a sentence."""
    return format_html("<bdi {}>{}</bdi>", in_language(study.release.outline.language), words)


@register.filter
def notion_title(notion: str, study: Study) -> SafeString:
    return of_course(study.release.outline.notion_titles.get(notion, notion), study)


@register.inclusion_tag("play/mastery_bar.html")
def mastery_bar(known: Mastery) -> dict[str, Any]:
    return {
        "words": standing_words(known),
        "width": round(100 * known.level, 1) if known.level is not None and known.questions else None,
        "mastered": known.standing is Standing.MASTERED,
    }
