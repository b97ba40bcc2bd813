"""Any file that a text shows or plays, as a course keeps it: a PNG, a JPEG or an MP3."""

from pathlib import PurePosixPath

from notions.formats.images import LARGEST_IMAGE, checked_image
from notions.formats.sounds import LARGEST_SOUND, as_mp3, is_mp3, is_sound

LARGEST_MEDIA = max(LARGEST_IMAGE, LARGEST_SOUND)
SOUND_TYPE = ".mp3"
IMAGE_TYPES = (".png", ".jpg", ".jpeg", ".webp")  # what Kivy reads without Pillow

_CONVERTED = {".svg": ".png"} | dict.fromkeys((".wav", ".ogg", ".oga", ".opus", ".flac"), SOUND_TYPE)
# By content and never by name, so that no file can be made to open as a page.
_IMAGE_STARTS = {b"\x89PNG\r\n\x1a\n": "image/png", b"\xff\xd8\xff": "image/jpeg"}
_SUFFIXES = {"image/jpeg": (".jpg", ".jpeg"), "audio/mpeg": (SOUND_TYPE,)}


def kept_name(name: str) -> str:
    """A text may say graph.svg, and the course then holds graph.svg.png."""
    return name + _CONVERTED.get(PurePosixPath(name).suffix.lower(), "")


def source_name(name: str) -> str:
    stem = PurePosixPath(name).stem
    return stem if kept_name(stem) == name else name


def names_a_sound(name: str) -> bool:
    return kept_name(name).lower().endswith(SOUND_TYPE)


def named(name: str) -> str:
    """For a message."""
    return f"the {'recording' if names_a_sound(name) else 'image'} “{source_name(name)}”"


def kept_media(name: str, data: bytes) -> bytes:
    """What every client can show or play of the file. Raises `Refused` unless it is of the kind that its name says."""
    from notions.formats.svg import as_png, is_svg  # it loads the fonts' tools

    if names_a_sound(name) or (is_sound(data) and not kept_name(name).lower().endswith(IMAGE_TYPES)):
        return as_mp3(name, data)
    return checked_image(name, as_png(name, data) if is_svg(data) else data)


def content_type(data: bytes) -> str:
    other = "audio/mpeg" if is_mp3(data) else "application/octet-stream"
    return next((type for start, type in _IMAGE_STARTS.items() if data.startswith(start)), other)


def suffixes_for(data: bytes) -> tuple[str, ...]:
    """The suffixes that suit a kept file, the usual one first. Any image but a JPEG is kept as PNG."""
    return _SUFFIXES.get(content_type(data), (".png",))
