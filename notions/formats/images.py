"""The images that a course may hold."""

import io

from PIL import Image

from notions.errors import Refused
from notions.formats.files import MB

LARGEST_IMAGE = 10 * MB
LONGEST_IMAGE_SIDE = 4096  # pixels: the largest texture that a cheap phone holds


def checked_image(name: str, data: bytes) -> bytes:
    """Returns `data`, or raises `Refused` unless every phone can show it."""
    if len(data) > LARGEST_IMAGE:
        raise Refused(f"the image “{name}” is over the limit of {LARGEST_IMAGE // MB} MB. Shrink it.")
    try:
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG")) as image:
            if max(image.size) > LONGEST_IMAGE_SIDE:
                raise Refused(f"the image “{name}” is over {LONGEST_IMAGE_SIDE} pixels on a side. Shrink it.")
            image.load()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise Refused(f"the image “{name}” is not a whole PNG, JPEG or SVG file.") from error
    return data
