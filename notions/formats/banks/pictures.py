"""The images and recordings of a bank, gathered under names made from their content. Nothing is ever fetched."""

import base64
import hashlib
import io
import re
from collections.abc import Callable
from urllib.parse import unquote, unquote_to_bytes

from PIL import Image, ImageOps

from notions.course.missing_media import wanted
from notions.errors import Refused
from notions.formats.banks import remarks
from notions.formats.images import LARGEST_IMAGE, LONGEST_IMAGE_SIDE, checked_image
from notions.formats.media import SOUND_TYPE, names_a_sound, suffixes_for
from notions.formats.sounds import as_mp3, is_sound
from notions.formats.svg import as_png, is_svg
from notions.formats.text.markdown import REMOTE

_MOST_PIXELS = 40_000_000


class _Absent(Refused):
    pass


class Images:
    """`media` is the bank's. `packaged` gives the bytes that came with the bank under an address, or None."""

    def __init__(self, media: dict[str, bytes], packaged: Callable[[str], bytes | None] = lambda _: None) -> None:
        self._media = media
        self._packaged = packaged

    def markdown(self, address: str, words: str = "", *, may_wait: bool = True) -> str:
        """What to put in a text to show that image or play that recording. `words` are for a screen reader."""
        words = " ".join(re.sub(r"[][\\$`*<]", " ", words).split())
        try:
            return f"![{words}](media/{self.name(address)})"
        except _Absent as absent:
            if not may_wait:
                raise
            remarks.note(f"It stays out of quizzes until you add its file in the studio: {absent}")
            return wanted("recording" if names_a_sound(address) else "image", address.removeprefix("@@PLUGINFILE@@/"))

    def brought_in(self, markdown: str, *, may_wait: bool = True) -> str:
        """Another program's Markdown, with its images in the media."""

        def image(found: re.Match[str]) -> str:
            try:
                return self.markdown(found[2], found[1], may_wait=may_wait)
            except _Absent:
                return found[0]  # the check of the whole question names it

        return re.sub(r"!\[([^][]*)]\(<?([^()\s<>]+)>?(?: \"[^\"]*\")?\)", image, markdown)

    def name(self, address: str) -> str:
        """Puts the file in the media and gives its name there. Raises `Refused` if it cannot be had."""
        address = address.strip()
        if address[:5].lower() == "data:":
            head, _, body = address.partition(",")
            return self._keep("in its text", from_base64(unquote(body)) if "base64" in head else unquote_to_bytes(body))
        kind = "recording" if names_a_sound(address) else "image"
        if REMOTE.match(address):
            raise _Absent(f"the {kind} {address[:80]} is on another site, and is never fetched.")
        label = f"“{unquote(address).rpartition('/')[2][:80]}”"
        if (data := self._packaged(unquote(address))) is None:
            raise _Absent(f"the {kind} {label} is not in the file.")
        return self._keep(label, data)

    def _keep(self, label: str, data: bytes) -> str:
        is_played = is_sound(data) or names_a_sound(label.strip("“”"))
        name = hashlib.sha256(data).hexdigest()[:16] + (SOUND_TYPE if is_played else suffixes_for(data)[0])
        if name not in self._media:
            self._media[name] = as_mp3(label.strip("“”"), data) if is_played else _image(label, data)
        return name


def from_base64(text: str) -> bytes:
    """Returns no bytes if the text is damaged, which is then reported as a broken image."""
    try:
        return base64.b64decode(text + "==")
    except ValueError:
        return b""


def _image(label: str, data: bytes) -> bytes:
    name = label.strip("“”")
    try:
        return checked_image(name, data)
    except Refused:
        return checked_image(name, as_png(name, data) if is_svg(data) else _for_phones(label, data))


def _for_phones(label: str, data: bytes) -> bytes:
    """A GIF, BMP or WebP as PNG, and a large photograph shrunk."""
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "BMP", "WEBP")) as image:
            if len(data) > LARGEST_IMAGE or image.width * image.height > _MOST_PIXELS:
                raise Refused(f"the image {label} is too large. Shrink it.")
            if image.format != "MPO" and getattr(image, "is_animated", False):
                raise Refused(f"the image {label} is an animation, which a phone would not play.")
            mode, kind = ("RGB", "JPEG") if image.format in ("JPEG", "MPO") else ("RGBA", "PNG")
            still = ImageOps.exif_transpose(image).convert(mode)  # the copy will not say which way is up
    except (OSError, SyntaxError, ValueError, EOFError, Image.DecompressionBombError) as error:
        raise Refused(f"the image {label} is not a whole PNG, JPEG, GIF, BMP, WebP or SVG file.") from error
    still.thumbnail((LONGEST_IMAGE_SIDE // 2,) * 2)
    still.save(saved := io.BytesIO(), kind)
    return saved.getvalue()
