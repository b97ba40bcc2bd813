"""`{% app_link "class" code as link %}<img src="{{ link|qr }}">`: a way into the web app, for a phone to scan."""

from dataclasses import replace

import segno
from django import template

from server.classes.cards import invitation_at, web_link

register = template.Library()


@register.simple_tag(takes_context=True)
def app_link(context: template.RequestContext, way: str = "password", own_code: str = "", username: str = "") -> str:
    return web_link(replace(invitation_at(context.request.get_host()), username=username), way, own_code)


@register.filter
def qr(link: str) -> str:
    """A data URI."""
    return segno.make_qr(link).svg_data_uri(scale=6, light="white")


@register.filter
def site(link: str) -> str:
    return link.partition("/app/")[0]
