"""Textures of formulas and images. Each is None if its bytes cannot be decoded."""

import io
from functools import lru_cache
from typing import Any

from kivy.core.image import Image
from kivy.graphics.texture import Texture


@lru_cache(maxsize=4)
def photo_texture(data: bytes) -> Any:
    try:
        # SDL tells the format from the bytes; the extension only picks SDL as the loader.
        return Image(io.BytesIO(data), ext="png", nocache=True).texture
    except Exception:  # Kivy's loaders raise Exception itself
        return None


@lru_cache(maxsize=256)
def formula_texture(png: bytes) -> Any:
    return photo_texture.__wrapped__(png)


@lru_cache(maxsize=256)
def halved_formula_texture(png: bytes) -> Any:
    """For small text, where the graphics chip would skip thin strokes. A mipmap can take a whole frame to make."""
    import numpy as np

    full = formula_texture(png)
    alpha = np.frombuffer(full.pixels, np.uint8).reshape(full.height, full.width, 4)[..., 3]
    alpha = np.pad(alpha, ((0, full.height % 2), (0, full.width % 2)))
    height, width = alpha.shape[0] // 2, alpha.shape[1] // 2
    pixels = np.full((height, width, 4), 255, np.uint8)
    pixels[..., 3] = alpha.reshape(height, 2, width, 2).mean(axis=(1, 3))
    half = Texture.create(size=(width, height), colorfmt="rgba")
    half.blit_buffer(pixels.tobytes(), colorfmt="rgba")
    half.flip_vertical()
    return half
