"""Cards that ask before a download and show how far it has come."""

from collections.abc import Callable

from kivy.uix.widget import Widget

from mobile_app.device.downloads import Download, allow, missing_media, want_media
from mobile_app.kivy_app.visit import Visit
from mobile_app.kivy_app.widgets.buttons import PrimaryButton, QuietButton
from mobile_app.kivy_app.widgets.cards import Card
from mobile_app.kivy_app.widgets.listing import caption
from mobile_app.kivy_app.widgets.meter import Meter
from mobile_app.kivy_app.widgets.richtext import Text
from notions.language import _


def megabytes(size: int) -> str:
    whole, tenths = divmod(max(round(size / 1e5), 1) if size else 0, 10)
    return _("{whole}.{tenths} MB").format(whole=whole, tenths=tenths)


def progress(download: Download) -> list[Widget]:
    done = download.done or 0
    words = _("Downloading… {done} of {size}").format(done=megabytes(done), size=megabytes(download.size))
    return [caption(words), Meter(done / max(download.size, 1))]


def question_card(visit: Visit, download: Download, title: str, on_allowed: Callable[[], object]) -> Card:
    def agree() -> None:
        allow(visit.profile, download)
        visit.syncer.waiting = [each for each in visit.syncer.waiting if each != download]
        visit.syncer.soon()
        on_allowed()

    installed = visit.profile.installed.get(download.course)
    if not installed:
        words = _("{course} is a large download. It is best done on Wi-Fi.")
    elif installed == download.release:
        words = _("Some pictures or pages of {course} are not on this device yet.")
    else:
        words = _("{course} has an update. You can go on studying without it.")
    label = _("Download {size}").format(size=megabytes(download.size))
    is_main = visit.syncer.waiting[:1] == [download] and not visit.syncer.needs_sign_in
    return Card(Text(words.format(course=title)), (PrimaryButton if is_main else QuietButton)(label, agree))


class MediaCard(Card):
    """For a chapter whose `missing_media` is not 0. Make it anew at each `refresh`."""

    def __init__(self, visit: Visit, course: str, chapter: str) -> None:
        grade = visit.study(course).release.outline.graph.chapters[chapter].grade
        super().__init__(Text(_("The pictures of grade {grade} are not on this device yet.").format(grade=grade)))
        self._visit, self._course, self._chapter = visit, course, chapter
        running = visit.syncer.running
        if running and running.course == course:
            self.add(*progress(running))
            return
        label = _("Download {size}").format(size=megabytes(missing_media(visit.profile, course, chapter)))
        self._button = QuietButton(label, self._fetch)
        self.add(*[caption(visit.syncer.problem)] if visit.syncer.problem else [], self._button)

    def _fetch(self) -> None:
        want_media(self._visit.profile, self._course, self._chapter)
        self._visit.syncer.soon()
        self._button.text, self._button.disabled = _("Downloading…"), True
