"""A student's time on a device, from opening their profile to leaving it: their screens, and what their commands do.

The engine is slow to load, and the first screen needs none of it, so it is imported only where it is used.
"""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from mobile_app.device.background import Work
from mobile_app.device.kept_home import forget_home, keep_home, kept_home
from mobile_app.device.pin import Pin
from mobile_app.device.profile import Profile
from mobile_app.device.syncer import Syncer
from mobile_app.screens import commands, courses, places, settings
from mobile_app.screens.blocks import Screen
from mobile_app.screens.commands import Command, Entered, filled, text_of
from mobile_app.screens.connection import sync_notes
from mobile_app.screens.entrance import new_password
from mobile_app.screens.places import Place, ToCourses, ToHome, ToResult
from notions.errors import Refused
from notions.language import _

if TYPE_CHECKING:
    from mobile_app.device.study import DeviceStudy
    from mobile_app.screens.studying.study import Obstacle
    from notions.course.question import Question
    from notions.course.release import Release

Undrawable = Callable[["Release", "Question"], "Obstacle | None"]
_OUTSIDE_A_COURSE = places.ToCourses | places.ToSettings | places.ToJoinClass | places.ToPassword | places.ToNewPin


class Visit:
    def __init__(self, profile: Profile, syncer: Syncer, undrawable: Undrawable, *, may_move: bool = True) -> None:
        """`may_move` is whether the student can give the school another address."""
        self._may_move = may_move
        self.profile, self.syncer, self._undrawable = profile, syncer, undrawable
        self.prepared: set[str] = set()  # the courses whose screens are now quick to make
        self._studies: dict[str, DeviceStudy] = {}

    @property
    def course(self) -> str | None:
        """The downloaded course that the student last chose."""
        installed, chosen = self.profile.installed, self.profile.store.get("course")
        return chosen if chosen in installed else min(installed, default=None)

    @property
    def is_out_of_time(self) -> bool:
        if self.profile.store.destroyed or not (test := self.study().running_test()):
            return False
        return (left := self.study().time_left(test)) is not None and left <= 0

    def study(self, course: str | None = None) -> "DeviceStudy":
        from mobile_app.device.study import DeviceStudy

        course = course or self.course or ""
        if course not in self._studies:
            study = DeviceStudy(
                self.profile, course, connection=lambda: self.syncer.connection, undrawable=self._undrawable
            )
            self._studies.setdefault(course, study)
        return self._studies[course]

    def prepare(self) -> None:
        """Loads the engine and replays what a sync has changed. It runs in the background, so that no screen has to."""
        from mobile_app.screens.studying.routing import screen_at

        if course := self.course:
            try:
                with suppress(Refused, OSError, sqlite3.Error):  # a screen meets it again, and explains it
                    (study := self.study(course)).catch_up()
                    keep_home(self.profile.store, course, screen_at(study, ToHome()))
                    study.rest()
            finally:
                self.prepared.add(course)

    def look_ahead(self) -> None:
        """Reads the next question while the student is still on the feedback. It records nothing."""
        with suppress(Refused):  # its screen meets it again
            if (sitting := self.study().resume()) and not sitting.finished:
                self.study().obstacle_to(sitting.release, sitting.question)

    def landing(self, place: Place) -> Place:
        if isinstance(place, places.ToCourse):
            return self._open_course(place.course)
        if isinstance(place, _OUTSIDE_A_COURSE | places.ToNews | places.ToInstall) or self._is_too_soon_for(place):
            return place
        from mobile_app.screens.studying.routing import landing, note_shown

        if not self.course:
            return ToCourses()
        had_test = self.profile.open_test(self.course) is not None
        note_shown(self.study(), landed := landing(self.study(), place))
        if landed != place and (had_test or isinstance(landed, ToResult)):
            self.syncer.soon()
        return landed

    def screen(self, place: Place) -> Screen:
        profile, connection = self.profile, self.syncer.connection
        match place:
            case places.ToCourses():
                return self._courses()
            case places.ToSettings():
                return settings.settings(
                    profile.preferences, profile.account.name, profile.account.sign_in, may_move=self._may_move
                )
            case places.ToJoinClass():
                return settings.join_class()
            case places.ToPassword():
                return settings.password(profile.account.sign_in)
            case places.ToNewPin():
                return settings.new_pin(Pin(profile.store).is_set)
            case places.ToNews():
                return settings.news(place)
        screen = self._in_course(place)
        if isinstance(place, ToHome | ToResult):
            screen = replace(
                screen,
                body=screen.body + sync_notes(connection, profile.store.unsent_answers(), profile.account.sign_in),
            )
        return replace(screen, corner=settings.way_to_settings()) if isinstance(place, ToHome) else screen

    def perform(self, command: Command, entered: Entered) -> Place | Work[Place] | None:
        """Where it leads, or work for the background that will tell. None stays on the screen."""
        match command:
            case commands.JoinClass():
                return self._join(*filled(entered, "class_code"))
            case commands.ChangePassword():
                return self._change_password(filled(entered, "password")[0], new_password(entered))
            case commands.SetPin():
                return self._set_pin(command, entered)
            case commands.Prefer():
                self.profile.set_preferences(settings.Preferences(**vars(command)))
            case commands.AllowDownload() | commands.FetchPictures():
                self._download(command)
            case _:
                return self._perform_in_course(command, entered)
        self.syncer.soon()
        return None

    def _is_too_soon_for(self, place: Place) -> bool:
        return isinstance(place, ToHome) and self.course is not None and self.course not in self.prepared

    def _in_course(self, place: Place) -> Screen:
        if self._is_too_soon_for(place):
            return kept_home(self.profile.store, self.course or "") or courses.getting_ready()
        from mobile_app.screens.studying.routing import screen_at

        return screen_at(self.study(), place)

    def _perform_in_course(self, command: Command, entered: Entered) -> Place:
        from mobile_app.screens.studying.performing import perform

        place, sitting = perform(self.study(), command, entered), self.study().resume()
        is_midway = isinstance(command, commands.GiveAnswer | commands.GoOn) and sitting and not sitting.finished
        may_start = isinstance(command, commands.StartQuiz | commands.StartTest | commands.Follow)
        if may_start and isinstance(place, places.ToSitting):
            forget_home(self.profile.store, self.study().course)
        elif not is_midway:
            self.syncer.soon()
        return place

    def _open_course(self, course: str) -> Place:
        if course in self.profile.installed:
            self.profile.store.set("course", course)
            return ToHome()
        self.profile.want(course)
        self.syncer.soon()
        return ToCourses()

    def _courses(self) -> Screen:
        profile = self.profile
        installed, wanted, unsent = profile.installed, profile.wanted, profile.store.unsent_answers()
        listed = [
            courses.CourseOnDevice(each.course, each.title, installed.get(each.course), each.course in wanted)
            for each in profile.offers
        ]
        return courses.courses_on_device(
            profile.account.name,
            listed,
            self.syncer.connection,
            unsent,
            profile.account.sign_in,
            may_move=self._may_move,
        )

    def _download(self, command: commands.AllowDownload | commands.FetchPictures) -> None:
        from mobile_app.device.downloads import allow, want_media

        if isinstance(command, commands.FetchPictures):
            want_media(self.profile, self.study().course, command.chapter)
            return
        for download in self.syncer.connection.waiting:
            if download.release == command.release:
                allow(self.profile, download)
        self.syncer.stop_waiting_for(command.release)

    def _set_pin(self, command: commands.SetPin, entered: Entered) -> Place:
        if command.remove:
            Pin(self.profile.store).remove()
        elif text_of(entered, "pin") != text_of(entered, "again"):
            raise Refused(_("The two PINs are not the same."))
        else:
            Pin(self.profile.store).set(text_of(entered, "pin"))
        return places.Back()

    async def _join(self, class_code: str) -> Place:
        with self.profile.client() as client:
            name = await client.join_class(class_code)
        self.syncer.soon()
        return settings.class_joined(name)

    async def _change_password(self, password: str, chosen: str) -> Place:
        with self.profile.client() as client:
            await client.change_password(password, chosen)
        return settings.password_changed()
