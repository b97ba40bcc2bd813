"""The student's screens as this server's pages: the address of each place, and the frame around it."""

from functools import lru_cache, partial
from http import HTTPStatus
from urllib.parse import urlencode

from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import mark_safe

from mobile_app.pages import rendering
from mobile_app.screens import places
from mobile_app.screens.addresses import address_of
from mobile_app.screens.blocks import Screen
from mobile_app.screens.commands import Entered
from mobile_app.screens.places import Place
from mobile_app.screens.studying.home import tabs
from notions.course.release import Release
from notions.formats.text.html import to_html
from notions.language import spoken
from server.web.shared.roles import PageRequest

_ELSEWHERE = {places.ToJoinClass: "play:join", places.ToPairing: "pair"}


@lru_cache(maxsize=1000)
def _home_of(course: str) -> str:
    return reverse("play:course", args=[course])


def link(course: str, place: Place) -> str:
    match place:
        case places.Back(chapter):
            return link(course, places.ToChapter(chapter) if chapter else places.ToHome())
        case places.ToHome():
            return _home_of(course)
        case places.ToCourse(other):
            return _home_of(other)
        case places.ToCourses():
            return f"{reverse('play:home')}?all=1"
    return reverse(_ELSEWHERE[type(place)]) if type(place) in _ELSEWHERE else _home_of(course) + address_of(place)


@lru_cache(maxsize=10_000)
def _html_of(release: Release, text: str, _language: str) -> str:
    """A picture or a recording goes by its digest, since a name such as right-angle.png may give the answer away."""

    def address(name: str) -> str:
        part = release.contents.media.get(name)
        query = urlencode({"release": release.id, "part": part.digest if part else ""})
        return f"{reverse('play:picture', args=[release.manifest.course])}?{query}"

    return to_html(text, address)


def page(
    request: PageRequest, course: str, place: Place, screen: Screen, entered: Entered | None = None
) -> HttpResponse:
    """`course` is empty for a place that belongs to none."""
    here, to = link(course, place), partial(link, course)
    home, *others = tabs()
    site = rendering.Site(
        here,
        to,
        lambda passage: _html_of(passage.release, passage.source, spoken()),
        {"csrfmiddlewaretoken": get_token(request)},
        entered or {},
        (home.title, places.ToHome()) if screen.stands_alone and place != places.ToHome() else None,
    )
    shown = {
        "title": rendering.page_title(screen),
        "screen": mark_safe(rendering.render(screen, site)),
        "tabs": [
            (tab.title, to(tab.action), type(tab.action) is type(place))
            for tab in (home, *others)
            if course and not screen.stands_alone and isinstance(tab.action, Place)
        ],
        "here": here,
    }
    status = HTTPStatus.BAD_REQUEST if screen.problem else HTTPStatus.NOT_FOUND if screen.is_missing else HTTPStatus.OK
    return render(request, "play/screen.html", shown, status=status)
