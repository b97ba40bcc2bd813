"""A new, empty course."""

from itertools import count

from django.db import IntegrityError, transaction
from django.utils.text import slugify

from server.accounts.models import Role, User
from server.courses.models import Course

_LONGEST_STEM = 40


def create_course(title: str, language: str, author: User) -> Course:
    """Its short name comes from its title. An expert who makes a course becomes its expert."""
    stem = slugify(title)[:_LONGEST_STEM].strip("-_") or "course"
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    while True:
        slug = next(slugs)
        try:
            with transaction.atomic():
                course = Course.objects.create(slug=slug, title=title, language=language)
                if author.role == Role.EXPERT:
                    course.experts.add(author)
                return course
        except IntegrityError:
            if not Course.objects.filter(slug=slug).exists():
                raise
