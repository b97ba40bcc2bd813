"""The studio's ways to a language model's drafts. A school with no model sees none of them."""

from typing import Any

from django import template

from notions.course.question import Question
from server.courses.models import Course
from server.integrations.drafting.decisions import waiting
from server.integrations.drafting.models import LanguageModel

register = template.Library()


@register.filter
def has_model_drafts(course: Course) -> bool:
    return LanguageModel.objects.exists() or waiting(course).exists()


@register.inclusion_tag("studio/drafting/link.html")
def drafting_link(course: Course, chapter: str) -> dict[str, Any]:
    return {"course": course, "chapter": chapter, "has_model": LanguageModel.objects.exists()}


@register.inclusion_tag("studio/drafting/buttons.html")
def drafting_buttons(course: Course, question: Question) -> dict[str, Any]:
    return {
        "course": course,
        "question": question,
        "can_ask": not question.sealed and LanguageModel.objects.exists(),
        "accepted": course.model_drafts.filter(question=question.id),
    }
