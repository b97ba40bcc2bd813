"""A screen as HTML."""

import re
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from mobile_app.screens.addresses import address_of
from mobile_app.screens.blocks import Passage, Screen
from mobile_app.screens.calendar_file import FILE_NAME, calendar_file
from mobile_app.screens.commands import AddToCalendar, Entered
from mobile_app.screens.icons import STROKES, IconName
from mobile_app.screens.installing import ONLINE, STARTING, TRY_AGAIN, USE_HERE
from mobile_app.screens.places import Place
from mobile_app.screens.words import CLOSE
from notions.language import LANGUAGES, N_, _, speaking, spoken

_MEDIA_WORDS = {
    "enlarge": N_("Enlarge the picture"),
    "picture": N_("Picture"),
    "larger": N_("Zoom in"),
    "smaller": N_("Zoom out"),
    "close": CLOSE,
}
_RIGHT_TO_LEFT = {"ar", "ckb", "dv", "fa", "he", "iw", "ks", "prs", "ps", "sd", "syr", "ug", "ur", "yi"}
_RIGHT_TO_LEFT_SCRIPTS = {"adlm", "arab", "hebr", "nkoo", "syrc", "thaa"}


@dataclass(frozen=True)
class Site:
    """What a page needs from whatever serves it. Commands are posted to `here`, as the field `do`."""

    here: str
    link: Callable[[Place], str]
    html_of: Callable[[Passage], str]  # safe to put in a page
    hidden: dict[str, str] = field(default_factory=dict)  # fields that go with every command
    entered: Entered = field(default_factory=dict)  # fills a refused form in again
    way_back: tuple[str, Place] | None = None  # a label, and where the bar's arrow leads


def render(screen: Screen, site: Site) -> str:
    said = {name: _(words) for name, words in _MEDIA_WORDS.items()}
    return (
        _environment().get_template("screen.html").render(screen=screen, site=site, spoken=spoken(), media_words=said)
    )


def shell(runtime: str, code: str, colour: str, online: str) -> str:
    """The page that the web app draws in. `online` is the address of the server's own pages."""
    said = {}
    for language in LANGUAGES:
        with speaking(language):
            states = {state: _(words) for state, words in STARTING.items()}
            said[language] = {"states": states, "try_again": _(TRY_AGAIN), "use_here": _(USE_HERE), "online": _(ONLINE)}
    files = {"runtime": runtime, "code": code, "languages": list(LANGUAGES)}
    return _environment().get_template("shell.html").render(said=said, files=files, colour=colour, online=online)


def compile_templates() -> None:
    for name in _environment().list_templates():
        _environment().get_template(name)


def page_title(screen: Screen) -> str:
    """It starts with what is new, since a screen reader reads it out as each page loads."""
    parts = screen.problem, screen.verdict.words if screen.verdict else "", screen.summary, screen.title
    return " · ".join(filter(None, parts))


@cache
def in_language(tag: str) -> Markup:
    """The attributes of an element that holds a course's own words."""
    if not tag:
        return Markup()
    code, *rest = re.split("[-_]", tag.lower())
    scripts = {part for part in rest if len(part) == 4 and part.isalpha()}
    is_rtl = bool(scripts & _RIGHT_TO_LEFT_SCRIPTS) if scripts else code in _RIGHT_TO_LEFT
    return Markup(' lang="{}" dir="{}"').format(tag.replace("_", "-"), "rtl" if is_rtl else "ltr")


@cache
def _icon(name: IconName) -> Markup:
    strokes = (" ".join(f"{round(x, 1):g} {round(-y, 1):g}" for x, y in stroke) for stroke in STROKES[name])
    path = "".join(f"M{stroke}" for stroke in strokes)
    return Markup('<svg class="icon" viewBox="-12 -12 24 24" aria-hidden="true"><path d="{}"/></svg>').format(path)


def _download(entry: AddToCalendar) -> Markup:
    """A link's attributes. The link holds the file, so it needs neither a network nor a script."""
    address = f"data:text/calendar;charset=utf-8;base64,{b64encode(calendar_file(entry)).decode()}"
    return Markup(' href="{}" download="{}"').format(address, FILE_NAME)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"icon": _icon, "in_language": in_language, "address_of": address_of, "pairwise": pairwise}
    environment.globals["download"] = _download
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.tests["place"] = lambda action: isinstance(action, Place)
    return environment
