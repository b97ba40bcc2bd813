"""A question's words as HTML, and whether all of them can be shown."""

from functools import lru_cache
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from notions.errors import Refused
from notions.formats.html import to_html
from notions.formats.markdown import images_of
from notions.question import Question
from notions.release import Release


@lru_cache(maxsize=10_000)
def html_of(release: Release, text: str) -> SafeString:
    """A picture goes by its digest, since a name such as right-angle.png may give the answer away."""

    def address(name: str) -> str:
        part = release.contents.media.get(name)
        query = urlencode({"release": release.id, "part": part.digest if part else ""})
        return f"{reverse('play:picture', args=[release.manifest.course])}?{query}"

    return mark_safe(to_html(text, address))


def obstacle_to_showing(release: Release, question: Question) -> str:
    """In words for the question's author; empty if there is none."""
    for name in (name for text in question.texts for name in images_of(text)):
        try:
            release.media(name)
        except (Refused, KeyError, OSError):
            return f"The server cannot read the image {name}."
    return ""
