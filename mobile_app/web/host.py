"""Turns a page's events into the student's actions, and each screen into what the page shows. Both are JSON."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from mobile_app.device.app import Host, StudentApp
from mobile_app.device.kept_home import kept_home
from mobile_app.device.pin import Pin
from mobile_app.pages.documents import document_html
from mobile_app.pages.rendering import Site, page_title, render
from mobile_app.screens import installing, words
from mobile_app.screens.addresses import action_at, address_of
from mobile_app.screens.blocks import Screen
from mobile_app.screens.commands import Command
from mobile_app.screens.installing import InBrowser
from mobile_app.screens.places import (
    Back,
    Place,
    ToCourses,
    ToHome,
    ToInstall,
    ToProfiles,
    ToResult,
    ToSignIn,
)
from mobile_app.screens.settings import Preferences, way_to_settings
from mobile_app.web.browser import Browser, EventLoop, FetchTransport
from notions.invitation import Invitation
from notions.language import _
from notions.plain import converter


class WebApp:
    def __init__(self, browser: Browser, folder: str, facts: str) -> None:
        """`facts` has the school's `origin`, the reader's `language`, and the fields of `InBrowser`."""
        known = json.loads(facts)
        self._in_browser = converter.structure(known, InBrowser)
        self._shown: tuple[Screen, Place, Preferences, bool] | None = None
        self._kept: object = ...  # unknown, so that the page's own copy is replaced at once
        host = Host(
            Path(folder),
            EventLoop(),
            browser.soon,
            connect=lambda *_school: FetchTransport(browser),
            school=Invitation(known["origin"]),
            is_school_fixed=True,
            language=known["language"],
            screen_at=self._screen_at,
        )
        self.app = StudentApp(host)
        if self.app.visit:  # the page is showing the kept home meanwhile
            self.app.visit.prepare()

    def take(self, message: str) -> None:
        event, app = json.loads(message), self.app
        match event["kind"]:
            case "go" if place := action_at(event["address"], Place):
                app.act(place)
            case "do" if command := action_at(event["address"], Command):
                app.act(command, event["entered"])
            case "card" if isinstance(card := action_at(event["address"], Place), ToSignIn):
                app.open_card(card.username, card.way, card.own_code)
            case "come back":
                app.come_back(event["away"])
            case "leave" if app.visit:
                app.visit.syncer.soon()
            case "facts":
                self._in_browser = converter.structure(event, InBrowser)

    def reading(self, typed: str, language: str) -> str:
        from notions.course.typed.readings import preview  # the app starts without the marker

        return preview(typed, language)

    def news(self, is_asked_for: bool) -> str:
        """The `view` to draw, and the `launch` to draw before the app next starts. Each only if it has changed."""
        news: dict[str, object] = {}
        if view := self._view(is_asked_for):
            news["view"] = view
        if (home := self._home()) != self._kept:
            self._kept = home
            news["launch"] = home and self._drawn(home, can_go_back=False)
        return json.dumps(news)

    def _view(self, is_asked_for: bool) -> dict[str, object] | None:
        """While a timer runs, only a tap or the timer changes the screen."""
        if not is_asked_for and self._shown and self._shown[0].timer and self._is_signed_in:
            return None
        screen, history = self.app.screen(), self.app.history
        place, may_update = history.top.place, self._is_between_quizzes(history.top.place)
        before, self._shown = self._shown, (screen, place, self.app.preferences, may_update)
        if before == self._shown and not is_asked_for:
            return None
        return self._drawn(screen, can_go_back=history.can_go_back) | {
            "stop": id(history.top),
            "place": f"{address_of(place)} {screen.summary}",
            "changesIn": screen.changes_in,
            "mayUpdate": may_update,
            "isSignedIn": self._is_signed_in,
        }

    def _drawn(self, screen: Screen, *, can_go_back: bool) -> dict[str, object]:
        way_back, chosen = (_(words.GO_BACK), Back()) if can_go_back else None, self.app.preferences
        site = Site("", lambda place: f"#{address_of(place)}", document_html, way_back=way_back)
        return {
            "html": render(screen, site),
            "title": page_title(screen),
            "canGoBack": can_go_back,
            "look": {"dark": chosen.dark, "scale": chosen.text_scale, "language": chosen.language},
        }

    def _home(self) -> Screen | None:
        visit = self.app.visit
        if not (visit and visit.course and self._opens_at_launch):
            return None
        home = kept_home(visit.profile.store, visit.course)
        return home and replace(home, corner=way_to_settings())

    @property
    def _is_signed_in(self) -> bool:
        return bool(self.app.visit and not self.app.visit.profile.store.destroyed)

    @property
    def _opens_at_launch(self) -> bool:
        """Only then may the page show this student's home before the app has started."""
        visit = self.app.visit
        return bool(visit and self.app.device.current() is visit.profile and not Pin(visit.profile.store).is_set)

    def _is_between_quizzes(self, place: Place) -> bool:
        visit = self.app.visit
        if not visit or not isinstance(place, ToHome):
            return isinstance(place, ToProfiles)
        is_busy = visit.syncer.connection.running or any(map(visit.profile.open_test, visit.profile.installed))
        return self._opens_at_launch and not is_busy

    def _screen_at(self, place: Place, usual: Callable[[], Screen]) -> Screen:
        if isinstance(place, ToInstall):
            return installing.how_to_install(self._in_browser)
        screen, visit = usual(), self.app.visit
        if visit and isinstance(place, ToHome | ToResult | ToCourses):
            unsent, is_ready = visit.profile.store.unsent_answers(), bool(visit.course)
            notes = installing.notes(
                self._in_browser, unsent, is_ready=is_ready, in_full=not isinstance(place, ToResult)
            )
            return replace(screen, body=screen.body + notes)
        return screen
