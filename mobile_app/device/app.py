"""The student's app, whatever draws it: whose profile is open, which screen shows, and what each action does."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from mobile_app.device import signing_in
from mobile_app.device.background import Background, Work
from mobile_app.device.folder import Device
from mobile_app.device.history import History
from mobile_app.device.pin import Pin
from mobile_app.device.profile import Profile
from mobile_app.device.syncer import SYNC_EVERY, Syncer, explained, failure_words
from mobile_app.device.transport import Connect, over_http
from mobile_app.device.visit import Undrawable, Visit
from mobile_app.screens import commands, courses, entrance, words
from mobile_app.screens.blocks import Action, Button, Screen, main
from mobile_app.screens.commands import Command, Entered, text_of
from mobile_app.screens.places import Back, Place, ToCourses, ToHome, ToProfiles, ToSignIn, ToUnlock
from mobile_app.screens.settings import Preferences
from notions.invitation import Invitation, is_link
from notions.language import _, use_language

T = TypeVar("T")
LOCK_AFTER = 300.0  # seconds away


@dataclass(frozen=True)
class Host:
    """What the client that draws the app does for it."""

    folder: Path
    background: Background
    later: Callable[[Callable[[], object]], object]  # from the background: runs a step with the screens, and redraws
    undrawable: Undrawable = lambda _release, _question: None
    connect: Connect = over_http
    school: Invitation = field(default_factory=Invitation)  # fills in the first sign-in
    is_school_fixed: bool = False
    language: str = ""  # of a device that nobody has chosen one on
    sync_every: float = SYNC_EVERY
    screen_at: Callable[[Place, Callable[[], Screen]], Screen] = lambda _place, usual: usual()  # to add its own words


class StudentApp:
    """Call `act` for each tap and `screen` for what to draw. Neither raises for a full disk or a damaged course."""

    def __init__(self, host: Host) -> None:
        self.history, self.preferences = History(), Preferences()
        self.visit: Visit | None = None
        self._host, self._preparing = host, ""
        self._guarded(self._enter)

    @cached_property
    def device(self) -> Device:
        return Device(self._host.folder, self._host.connect)

    def screen(self) -> Screen:
        try:
            place = self._landed()
            screen = self._host.screen_at(place, partial(self._screen, place))
        except Exception as error:
            if not (cause := explained(error)):
                raise
            back = main(_(words.GO_BACK), Back()) if self.history.can_go_back else None
            return courses.trouble(cause, back, Button(_(words.MY_COURSES), ToCourses()) if self.visit else None)
        if self.history.top.is_busy:
            return replace(screen, actions=(main(_("Asking your school…"), None),))
        return replace(screen, problem=self.history.top.problem)

    def act(self, action: Action, entered: Entered | None = None) -> None:
        self.history.top.problem = ""
        if isinstance(action, Place):
            self._guarded(self._go, action)
        elif not self.history.top.is_busy:
            self._guarded(self._perform, action, entered or {})

    def open_link(self, link: str) -> None:
        """It only fills in the sign-in screen: no profile changes without its password."""
        self.history.go(self._blank_sign_in())
        self.act(commands.SignIn(), {"address": [link]})

    def open_card(self, username: str, way: str, own_code: str) -> None:
        """As `open_link`, for the school that the host knows. A student who is in already stays where they are."""
        if not (self.visit and way == "password" and username in ("", self.visit.profile.account.username)):
            self.history.go(replace(self._blank_sign_in(), username=username, way=way, own_code=own_code))

    def come_back(self, away: float) -> None:
        """After that many seconds behind another app."""
        if (visit := self.visit) and away > LOCK_AFTER and Pin(visit.profile.store).is_set:
            self._leave()
            self.history.go(ToUnlock(visit.profile.student))
        elif visit:
            visit.syncer.soon()

    def stop(self) -> None:
        if self.visit:
            self.visit.syncer.stop()
            self.visit = None

    def _guarded(self, step: Callable[..., object], *arguments: object) -> None:
        try:
            step(*arguments)
        except Exception as error:
            if not (cause := explained(error)):
                raise
            self.history.top.problem = cause

    def _enter(self) -> None:
        if self._host.language and not self.device.school.address:
            self.device.set_preferences(replace(self.device.preferences, language=self._host.language))
        self._show_profiles()
        if profile := self.device.current():
            self._open(profile, "")

    def _landed(self) -> Place:
        if self.visit and self.visit.profile.store.destroyed:
            self._leave()
        place = self.history.top.place
        if self.visit and not isinstance(place, ToSignIn):
            if (landed := self.visit.landing(place)) != place:
                self.history.redirect(landed)
            self._prepare(self.visit)
        return self.history.top.place

    def _screen(self, place: Place) -> Screen:
        if isinstance(place, ToSignIn):
            return entrance.sign_in(
                place, is_first=not self.history.can_go_back, asks_for_the_school=not self._host.is_school_fixed
            )
        if self.visit:
            return self.visit.screen(place)
        if isinstance(place, ToUnlock) and (profile := self._profile(place.student)):
            return entrance.unlock(_regular(profile), replace(profile.account.sign_in, forgot_pin=place.student))
        return entrance.profiles([_regular(each) for each in self.device.profiles()], self._blank_sign_in())

    def _go(self, place: Place) -> None:
        if not isinstance(place, Back):
            self.history.go(self.visit.landing(place) if self.visit and not isinstance(place, ToSignIn) else place)
        elif self.history.can_go_back:
            self.history.back()
        elif self.visit:
            self._go(ToHome())

    def _perform(self, command: Command, entered: Entered) -> None:
        place = self.history.top.place
        if isinstance(command, commands.OpenProfile) and (profile := self._profile(command.student)):
            self._open(profile, text_of(entered, "pin"))
        elif isinstance(command, commands.Leave):
            self._leave(sign_out=command.sign_out)
        elif isinstance(place, ToSignIn):
            self._sign_in(signing_in.as_typed(place, entered), command, entered)
        elif self.visit:
            outcome = self.visit.perform(command, entered)
            self._adopt(self.visit.profile.preferences)
            if isinstance(outcome, Coroutine):
                self._ask(outcome, self._go)
            elif outcome:
                self._go(outcome)

    def _sign_in(self, typed: ToSignIn, command: Command, entered: Entered) -> None:
        def begin(profile: Profile) -> None:
            if profile.student == typed.forgot_pin:
                Pin(profile.store).remove()
            self._begin(profile)

        if isinstance(command, commands.Speak):
            self._adopt(replace(self.preferences, language=command.language))
            self.device.set_preferences(self.preferences)
            self.history.go(typed)
        elif is_link(typed.address):
            self.history.top.place, self.history.top.problem = signing_in.from_link(
                typed, typed.address, self.device.school
            )
        elif isinstance(command, commands.SignInBy):
            self.history.go(signing_in.other_way(typed, command.way))
        else:
            self._ask(signing_in.request(self.device, typed, entered), begin)

    def _ask(self, request: Work[T], then: Callable[[T], object]) -> None:
        """Sends a form to the school, in the background."""
        stop = self.history.top

        def answer(step: Callable[[], object]) -> None:
            stop.is_busy = False
            if stop is self.history.top:  # or the student gave up waiting, and someone else may have the device by now
                self._guarded(step)

        async def work() -> None:
            try:
                step: Callable[[], object] = partial(then, await request)
            except Exception as error:
                step = partial(setattr, stop, "problem", failure_words(error))
            self._host.later(partial(answer, step))

        stop.is_busy = True
        self._host.background.start(work())

    def _open(self, profile: Profile, pin: str) -> None:
        lock = Pin(profile.store)
        if not profile.account.token:
            self.history.go(profile.account.sign_in)
        elif lock.is_set and not pin:
            self.history.go(ToUnlock(profile.student))
        else:
            if lock.is_set:
                lock.check(pin)
            self._begin(profile)

    def _begin(self, profile: Profile) -> None:
        def take_news() -> None:
            if not syncer.connection.running and self.visit is visit:
                visit.prepare()
            self._host.later(bool)

        self._end()
        self._adopt(profile.preferences)
        syncer = Syncer(self.device, profile, self._host.background, take_news, self._host.sync_every)
        self.visit = visit = Visit(profile, syncer, self._host.undrawable, may_move=not self._host.is_school_fixed)
        self.history.start_at(ToHome() if visit.course else ToCourses())
        self._prepare(visit)
        syncer.start()

    def _prepare(self, visit: Visit) -> None:
        async def work() -> None:
            visit.prepare()
            self._host.later(bool)

        if (course := visit.course) and course not in visit.prepared and course != self._preparing:
            self._preparing = course
            self._host.background.start(work())

    def _end(self, *, sign_out: bool = False) -> None:
        if visit := self.visit:
            account = self.device.sign_out(visit.profile) if sign_out else visit.profile.account
            self.stop()
            self._preparing = ""
            visit.profile.close_releases()
            self._host.background.start(visit.syncer.part(account, revoke=sign_out))
            self.device.set_preferences(visit.profile.preferences)

    def _leave(self, *, sign_out: bool = False) -> None:
        self._end(sign_out=sign_out)
        self._show_profiles()

    def _show_profiles(self) -> None:
        self._adopt(self.device.preferences)
        first = replace(self._blank_sign_in(), username=self._host.school.username)
        self.history.start_at(ToProfiles() if self.device.profiles() else first)

    def _blank_sign_in(self) -> ToSignIn:
        school = self._host.school if self._host.school.address else self.device.school
        return ToSignIn(address=school.address, code=school.code)

    def _profile(self, student: str) -> Profile | None:
        return next((each for each in self.device.profiles() if each.student == student), None)

    def _adopt(self, preferences: Preferences) -> None:
        self.preferences = preferences
        use_language(preferences.language)


def _regular(profile: Profile) -> entrance.Regular:
    account, stranded = profile.account, 0 if profile.account.token else profile.store.unsent_answers()
    return entrance.Regular(profile.student, account.name, account.username, Pin(profile.store).is_set, stranded)
