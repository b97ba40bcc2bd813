"""What a student's courses lack on this device, and fetching it. Anything large waits for their word."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from mobile_app.device.client import Client
from mobile_app.device.profile import OfferedCourse, Profile
from mobile_app.device.tasks import assignments_in
from mobile_app.screens.connection import Download
from notions.course.release import Contents, Part, Release, UnusableRelease

ASK_OVER = 1_000_000  # bytes


Report = Callable[[Download], object]


def allow(profile: Profile, download: Download) -> None:
    """Holds until that release is complete, however often the download is cut."""
    allowed = _allowed(profile, download.course) | {download.release: download.size}
    profile.store.set(f"allowed {download.course}", allowed)


def missing_media(profile: Profile, course: str, chapter: str) -> int:
    """Bytes of images that the chapter's grade lacks."""
    release = profile.release(profile.installed[course])
    return _size(profile, _media(release.contents, [release.outline.graph.chapters[chapter].grade]))


def want_media(profile: Profile, course: str, chapter: str) -> None:
    """For a student who has been shown `missing_media`. The grade's images then come with every update too."""
    release = profile.release(profile.installed[course])
    grades = {*_asked_grades(profile, course), release.outline.graph.chapters[chapter].grade}
    allowed = _allowed(profile, course).get(release.id, 0) + missing_media(profile, course, chapter)
    with profile.store.transaction():
        profile.store.set(f"media grades {course}", sorted(grades))
        allow(profile, Download(course, release.id, allowed))


def awaited(profile: Profile) -> list[OfferedCourse]:
    return [offer for offer in profile.offers if offer.course in profile.wanted]


def awaited_digests(profile: Profile) -> set[str]:
    """So that a download that was cut goes on from where it stopped."""
    digests = set()
    for offer in awaited(profile):
        digests.add(offer.release)
        with suppress(UnusableRelease):
            digests |= _open(profile, offer.release).digests
    return digests


async def bring(profile: Profile, client: Client, offer: OfferedCourse, report: Report) -> list[Download]:
    """Switches to the live release once it is here and checked. Returns the downloads that wait to be allowed."""
    installed = profile.installed.get(offer.course)
    earlier = replace(offer, release=installed) if installed and installed != offer.release else None
    try:
        waiting = await _complete(profile, client, offer, report)
        if not waiting and installed != offer.release:
            release = Release(offer.release, profile.shelf.read)
            release.check()
            profile.install(release)
            if _assigned_grades(profile, offer.course):  # only now can they be known
                waiting = await _complete(profile, client, offer, report)
    except UnusableRelease:  # neither an update that cannot be used nor one put off may stop images or repairs
        if earlier:
            await _complete(profile, client, earlier, report)
        raise
    if not waiting:
        profile.store.set(f"allowed {offer.course}", None)
    elif earlier:
        waiting += await _complete(profile, client, earlier, report)
    return waiting


async def _complete(profile: Profile, client: Client, offer: OfferedCourse, report: Report) -> list[Download]:
    """The manifest and the table of contents come unasked, since they tell the size of the rest."""
    most = max(ASK_OVER, _allowed(profile, offer.course).get(offer.release, 0))
    if not profile.shelf.has(offer.release):
        await _receive(profile, client, offer.course, offer.release)
    release = _open(profile, offer.release)
    index = _lacking(profile, [release.manifest.contents])
    if _size(profile, index) > most:
        return [Download(offer.course, offer.release, offer.size)]
    for part in index:
        await _receive(profile, client, offer.course, part.digest)
    media = _media(release.contents, _grades(profile, offer.course, release.contents))
    parts = _lacking(profile, [*release.manifest.parts, *release.contents.required_parts, *media])
    download = Download(offer.course, offer.release, _size(profile, parts))
    if download.size > most:
        return [download]
    await _fetch(profile, client, download, parts, report)
    return []


async def _fetch(profile: Profile, client: Client, download: Download, parts: list[Part], report: Report) -> None:
    done = 0

    def count(size: int) -> None:
        nonlocal done
        done = min(done + size, download.size)
        report(replace(download, done=done))

    for part in parts:
        count(0)
        await _receive(profile, client, download.course, part.digest, count)


async def _receive(
    profile: Profile, client: Client, course: str, digest: str, count: Callable[[int], object] = bool
) -> None:
    with profile.shelf.receiving(digest) as file:
        await client.part(course, digest, file.tell(), lambda chunk: (count(file.write(chunk)), file.flush()))


def _open(profile: Profile, id: str) -> Release:
    return profile.release(id) if id in profile.releases_in_use else Release(id, profile.shelf.read)


def _grades(profile: Profile, course: str, contents: Contents) -> list[int]:
    """The course's nearest to the student's own, those that they have asked for, and those of what they were set."""
    own, asked = profile.grade, [*_asked_grades(profile, course), *_assigned_grades(profile, course)]
    if own is None or not contents.grade_media:
        return asked
    return [min(contents.grade_media, key=lambda grade: (abs(grade - own), grade)), *asked]


def _media(contents: Contents, grades: list[int]) -> list[Part]:
    if not contents.grade_media:
        return list(contents.media.values())
    return [contents.media[name] for grade in grades for name in contents.grade_media.get(grade, ())]


def _asked_grades(profile: Profile, course: str) -> list[int]:
    return list(profile.store.get(f"media grades {course}", []))


def _assigned_grades(profile: Profile, course: str) -> set[int]:
    assigned = {chapter for each in assignments_in(profile.store) if each.course == course for chapter in each.chapters}
    if assigned and course in profile.installed:
        with suppress(UnusableRelease):  # its outline may be the very part that this sync repairs
            chapters = profile.release(profile.installed[course]).outline.chapters
            return {chapter.grade for chapter in chapters if chapter.id in assigned}
    return set()


def _allowed(profile: Profile, course: str) -> dict[str, int]:
    return profile.store.get(f"allowed {course}") or {}


def _lacking(profile: Profile, parts: Iterable[Part]) -> list[Part]:
    return [part for part in dict.fromkeys(parts) if not profile.shelf.has(part.digest)]


def _size(profile: Profile, parts: list[Part]) -> int:
    """Bytes still to come. A part is not here until it has been checked, so it counts for at least one."""
    return sum(max(part.size - profile.shelf.begun(part.digest), 1) for part in _lacking(profile, parts))
