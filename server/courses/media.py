"""A draft's images, its recordings and its font."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import PurePosixPath

from django.db.models import Q
from django.utils.translation import gettext

from notions.authoring.gaps import some
from notions.course.content import FONT_TYPES
from notions.errors import Refused
from notions.formats.media import kept_media, kept_name, source_name, suffixes_for
from notions.formats.text.markdown import images_of
from notions.plain import folded
from server.courses.editing import editing
from server.courses.models import Course
from server.courses.parts import Parts
from server.courses.stored import drafts_in

_LONGEST_STEM = 50
_ENOUGH_USES = 3


def is_font(name: str) -> bool:
    return name.lower().endswith(FONT_TYPES)


def plain_name(name: str, suffixes: tuple[str, ...]) -> str:
    """A file name that needs no escape in Markdown, and that is valid on every system."""
    path = PurePosixPath(name.replace("\\", "/"))
    stem = re.sub(r"[^\w-]+", "-", path.stem)[:_LONGEST_STEM].strip("-") or "file"
    return stem + (path.suffix if path.suffix.lower() in suffixes else suffixes[0])


def add_image(course: Course, name: str, data: bytes) -> str:
    """Or a recording. Returns its name in the course. If another file has that name, a new one is made."""
    data = kept_media(name, data)
    suffixes, digest = suffixes_for(data), Parts(course.slug).save(data).digest
    is_converted = kept_name(name) != name and kept_name(name).endswith(suffixes)
    name = kept_name(plain_name(name, (PurePosixPath(name).suffix.lower(),) if is_converted else suffixes))
    with editing(course) as row:
        if row.media.get(name) != digest and folded(name) in map(folded, row.media):
            path = PurePosixPath(name)
            name = f"{path.stem}-{digest[:10]}{path.suffix}"
        row.media[name] = digest
        row.save(update_fields=["media"])
    return name


def remove_image(course: Course, name: str) -> None:
    with editing(course) as row:
        if places := list(islice(_uses(course, name), _ENOUGH_USES)):
            raise Refused(
                gettext("“%(name)s” is still shown in %(places)s. Take it out of every text first.")
                % {"name": name, "places": some(places)}
            )
        row.media.pop(name, None)
        row.save(update_fields=["media"])


def missing_images(course: Course, texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(name for text in texts for name in images_of(text) if name not in course.media))


def _uses(course: Course, name: str) -> Iterator[str]:
    clue = max(
        re.findall("[A-Za-z0-9]*", PurePosixPath(source_name(name)).stem), key=len
    )  # no escape changes these signs
    questions = course.questions.filter(Q(draft__words__contains="!["), draft__words__contains=clue.lower())
    for question in drafts_in(questions):
        if any(name in images_of(text) for text in question.texts_of_variants):
            yield gettext("question %(question)s") % {"question": question.id}
    for chapter in course.chapters.iterator(100):
        if any(name in images_of(text) for text in (*chapter.lessons, chapter.essential) if clue in text):
            yield gettext("the lessons of %(chapter)s") % {"chapter": chapter.title}
