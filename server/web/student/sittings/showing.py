"""A question's words as HTML."""

from functools import lru_cache
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from notions.course.release import Release
from notions.formats.text.html import to_html


@lru_cache(maxsize=10_000)
def html_of(release: Release, text: str) -> SafeString:
    """A picture goes by its digest, since a name such as right-angle.png may give the answer away."""

    def address(name: str) -> str:
        part = release.contents.media.get(name)
        query = urlencode({"release": release.id, "part": part.digest if part else ""})
        return f"{reverse('play:picture', args=[release.manifest.course])}?{query}"

    return mark_safe(to_html(text, address))
