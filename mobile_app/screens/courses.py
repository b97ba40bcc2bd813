"""A student's courses: on a device, with their downloads; on the server, with what is to do in each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mobile_app.screens import words
from mobile_app.screens.blocks import Block, Button, Group, Link, Screen, Text, caption, card, main, signpost, some
from mobile_app.screens.commands import AllowDownload, Leave
from mobile_app.screens.connection import Connection, download_label, download_question, progress_of, sync_state
from mobile_app.screens.places import ToCourse, ToJoinClass, ToPairing, ToSignIn
from notions.language import _


@dataclass(frozen=True)
class CourseOnDevice:
    course: str
    title: str
    installed: str | None  # a release
    is_wanted: bool


def courses_on_device(
    name: str,
    courses: Sequence[CourseOnDevice],
    connection: Connection,
    unsent: int,
    sign_in: ToSignIn,
    *,
    may_move: bool = True,
) -> Screen:
    is_known = connection.tried and not connection.problem
    onward = main(_(words.SIGN_IN_AGAIN), sign_in) if connection.needs_sign_in else _onward(courses, connection)
    body = some(
        caption(_("Signed in as {name}").format(name=name)),
        *(block for course in courses for block in _course(course, connection, onward)),
        not courses and (_no_course() if is_known else card(Text(_("Looking for your courses…")))),
        caption(sync_state(connection, unsent)),
        may_move
        and bool(connection.problem)
        and not connection.needs_sign_in
        and Button(_(words.CHANGE_ADDRESS), sign_in),
    )
    leaving = Button(_(words.SWITCH_STUDENT), Leave()), Button(_(words.SIGN_OUT), Leave(sign_out=True))
    return Screen(_(words.MY_COURSES), body, some(onward, Group("row", leaving)))


def _onward(courses: Sequence[CourseOnDevice], connection: Connection) -> Button | None:
    """The way to a first quiz. Among several courses, the student chooses."""
    chosen = [each for each in courses if each.installed or each.is_wanted] or courses
    if len(chosen) != 1:
        return None
    (course,) = chosen
    if course.installed:
        return main(_("Open my course"), ToCourse(course.course))
    if waiting := next((each for each in connection.waiting if each.course == course.course), None):
        return main(download_label(waiting.size), AllowDownload(waiting.release))
    return main(_("Get my course"), None if course.is_wanted else ToCourse(course.course))


def _course(course: CourseOnDevice, connection: Connection, onward: Button | None) -> Iterator[Block]:
    waiting = [each for each in connection.waiting if each.course == course.course]
    if course.installed or not waiting:
        running = connection.running
        state = progress_of(running) if running and running.course == course.course else _state(course, connection)
        yield Link(course.title, ToCourse(course.course), some(state))
    yield from (download_question(each, course.title, course.installed, onward) for each in waiting)


def _state(course: CourseOnDevice, connection: Connection) -> Text | None:
    if course.installed:
        return caption(_("Ready, with or without a network"))
    if course.is_wanted:
        return caption(_("Waiting to download") if connection.problem else _("Downloading…"))
    return caption(_("Tap to download"))


def courses_on_server(courses: Sequence[Link]) -> Screen:
    ways = (
        signpost("plus", _(words.JOIN_A_CLASS), "", ToJoinClass()),
        signpost("download", _("Use Cinq on my phone"), "", ToPairing()),
    )
    return Screen(_(words.MY_COURSES), some(*courses, not courses and _no_course(), *ways))


def _no_course() -> Group:
    return card(Text(_("You have no course yet. Ask your teacher to add you to a class.")))


def trouble(cause: str, back: Button | None, courses: Button | None) -> Screen:
    """What shows instead of a crash."""
    comfort = _("Your earlier answers are safe. If a course is damaged, it is mended when you are next online.")
    return Screen(_("Something went wrong"), some(Text(cause), caption(comfort)), some(back, courses))


def getting_ready() -> Screen:
    return Screen("", (Text(_("Getting your course ready…")),))
