"""What every screen needs while a student's profile is open.

Screens import this module, and the engine is slow to load, so both are imported only where they are used.
"""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from mobile_app.device.profile import Preferences, Profile
from mobile_app.kivy_app.background import Syncer
from mobile_app.kivy_app.navigation import Navigator, Screen
from mobile_app.kivy_app.theme import use_look
from notions.errors import Refused
from notions.language import _, ngettext, use_language

if TYPE_CHECKING:
    from mobile_app.device.study import Study


def apply(preferences: Preferences) -> None:
    """For the screens that are built from now on."""
    use_language(preferences.language)
    use_look(preferences.dark, preferences.text_scale)


@dataclass(frozen=True)
class Visit:
    profile: Profile
    syncer: Syncer
    navigator: Navigator
    sign_out: Callable[[], None]
    leave: Callable[[], None]  # back to the list of profiles, staying signed in
    sign_in_again: Callable[[], None]  # after a new password or a change of address
    _studies: dict[str, "Study"] = field(default_factory=dict)

    def study(self, course: str) -> "Study":
        from mobile_app.device.study import Study

        if course not in self._studies:
            self._studies[course] = Study(self.profile, course)
        return self._studies[course]

    def catch_up(self) -> None:
        """Replays what a sync has changed. The sync thread calls it, so that no screen has to."""
        for study in list(self._studies.values()):
            with suppress(Refused, OSError, sqlite3.Error):  # a screen meets it again, and explains it
                study.catch_up()

    def is_in_a_test_elsewhere(self) -> bool:
        """False until the course has been opened, since no screen shows mastery before that."""
        study = self._studies.get(self.course or "")
        if not study or self.profile.open_test(study.course) is not None:
            return False
        from mobile_app.device.tasks import tasks_in
        from notions.quiz.taking_tests import Entry, entry_to

        tasks = tasks_in(self.profile.store, study.course, study.clock())
        return any(task.assignment.is_test and entry_to(task, study.school_time) is Entry.AGAIN for task in tasks)

    @property
    def course(self) -> str | None:
        """The downloaded course that the student last chose."""
        installed, chosen = self.profile.installed, self.profile.store.get("course")
        return chosen if chosen in installed else min(installed, default=None)

    def switch_course(self, course: str) -> None:
        """Goes home, in that downloaded course."""
        self.profile.store.set("course", course)
        self.go_home()

    def go_home(self) -> None:
        self.navigator.start_at(self._home())

    @property
    def preferences(self) -> Preferences:
        return self.profile.preferences

    def set_preferences(self, preferences: Preferences) -> None:
        self.profile.set_preferences(preferences)
        apply(preferences)
        self.go_home()

    def open_courses(self) -> None:
        self.navigator.open(self.courses_screen())

    def courses_screen(self) -> Screen:
        from mobile_app.kivy_app.screens.courses import CoursesScreen

        return CoursesScreen(self)

    def sync_state(self) -> str:
        unsent, problem = self.profile.store.unsent_answers(), self.syncer.problem
        cause = _("Sign in again to reach your school.") if self.syncer.needs_sign_in else problem or ""
        if unsent:
            work = ngettext(
                "{count} answer is safe on this device, waiting to be sent.",
                "{count} answers are safe on this device, waiting to be sent.",
                unsent,
            ).format(count=unsent)
        else:
            work = _("Downloaded courses still work.") if problem else _("Your school has all your answers.")
        news = _("A download is waiting for you in My courses.") if self.syncer.waiting and self.course else ""
        return " ".join(filter(None, [cause, work, news]))

    def _home(self) -> Screen:
        if self.course is None:
            return self.courses_screen()
        if self.profile.grade is None:
            from mobile_app.kivy_app.screens.grade import GradeScreen

            return GradeScreen(self, self.study(self.course))
        from mobile_app.kivy_app.screens.home import HomeScreen

        return HomeScreen(self)
