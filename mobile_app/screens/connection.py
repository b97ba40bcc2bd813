"""How a device stands with its school: what waits to go up or come down."""

from dataclasses import dataclass

from mobile_app.screens import words
from mobile_app.screens.blocks import Block, Button, Group, Meter, Text, caption, card, signpost, some
from mobile_app.screens.commands import AllowDownload
from mobile_app.screens.places import ToCourses, ToSignIn
from notions.language import _, ngettext


@dataclass(frozen=True)
class Download:
    course: str
    release: str
    size: int  # of what was lacking when it began
    done: int | None = None  # None while it waits to be allowed


@dataclass(frozen=True)
class Connection:
    tried: bool = False
    problem: str = ""  # of the last try
    needs_sign_in: bool = False
    running: Download | None = None
    waiting: tuple[Download, ...] = ()


def sync_state(connection: Connection, unsent: int) -> str:
    cause = _(words.SIGNED_OUT) if connection.needs_sign_in else connection.problem
    if unsent:
        work = ngettext(
            "{count} answer is safe on this device, waiting to be sent.",
            "{count} answers are safe on this device, waiting to be sent.",
            unsent,
        ).format(count=unsent)
    else:
        work = _("Downloaded courses still work.") if cause else _("Your school has all your answers.")
    return f"{cause} {work}".strip()


def sync_notes(connection: Connection, unsent: int, sign_in: ToSignIn) -> tuple[Block, ...]:
    """For the foot of home and of a result."""
    waits = _("A download is waiting for you.")
    return some(
        caption(sync_state(connection, unsent)),
        connection.needs_sign_in and signpost("person", _(words.SIGN_IN_AGAIN), "", sign_in),
        bool(connection.waiting) and signpost("download", _(words.MY_COURSES), waits, ToCourses()),
    )


def megabytes(size: int) -> str:
    whole, tenths = divmod(max(round(size / 1e5), 1) if size else 0, 10)
    return _("{whole}.{tenths} MB").format(whole=whole, tenths=tenths)


def progress_of(download: Download) -> Meter:
    done = download.done or 0
    said = _("Downloading… {done} of {size}").format(done=megabytes(done), size=megabytes(download.size))
    return Meter(done / max(download.size, 1), said)


def download_question(download: Download, title: str, installed: str | None, onward: Button | None) -> Group:
    """`installed` is the release of that course which the device holds, and `onward` the screen's main action."""
    if not installed:
        said = _("{course} is a large download. It is best done on Wi-Fi.")
    elif installed == download.release:
        said = _("Some pictures, sounds or pages of {course} are not on this device yet.")
    else:
        said = _("{course} has an update. You can go on studying without it.")
    button = Button(download_label(download.size), AllowDownload(download.release), main=not installed)
    return card(Text(said.format(course=title)), None if button == onward else button)


def pictures_note(connection: Connection, course: str, grade: int) -> Group:
    said = Text(_("Some pictures or sounds of grade {grade} are not on this device yet.").format(grade=grade))
    if (running := connection.running) and running.course == course:
        return card(said, progress_of(running))
    return card(said, caption(connection.problem))


def download_label(size: int) -> str:
    return _("Download {size}").format(size=megabytes(size))
