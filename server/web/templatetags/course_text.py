"""`{% markdown text media %}`, where `media` is the address that gives a course's images by `?name=`."""

from urllib.parse import quote

from django import template
from django.utils.safestring import SafeString, mark_safe

from notions.formats.text.html import to_html

register = template.Library()


@register.simple_tag
def markdown(text: str, media: str) -> SafeString:
    joint = "&" if "?" in media else "?"
    return mark_safe(to_html(text, lambda name: f"{media}{joint}name={quote(name)}"))
