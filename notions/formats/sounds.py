"""The recordings that a course may hold. Each is kept as MP3, which every browser, Android and SDL can play."""

import io
import re

import numpy as np

from notions.errors import Refused
from notions.formats.files import MB

LARGEST_SOUND = 10 * MB
LONGEST_SOUND = 300  # seconds

_MP3_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000)
_HIGHEST_RATE = 96_000
_BLOCK = 1 << 16  # frames
_MP3_FRAME = re.compile(rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]")
# The last is MPEG-4, which is known here only so that its refusal can say what to do.
_OTHER_STARTS = re.compile(rb"ID3|OggS|fLaC|RIFF....WAVE|....ftypM4A", re.DOTALL)


def is_mp3(data: bytes) -> bool:
    """One as it is kept, which starts with its sound."""
    return bool(_MP3_FRAME.match(data))


def is_sound(data: bytes) -> bool:
    return is_mp3(data) or bool(_OTHER_STARTS.match(data))


def as_mp3(name: str, data: bytes) -> bytes:
    """Without tags, since a player may show a title that gives the answer away. Raises `Refused`.

    An MP3 that has none is kept as it is, so a course loses nothing by going out to a folder and back.
    """
    import soundfile

    if len(data) > LARGEST_SOUND:
        raise Refused(f"the recording “{name}” is over the limit of {LARGEST_SOUND // MB} MB. Save it as MP3.")
    unreadable = Refused(f"the recording “{name}” is not a whole MP3, WAV, Ogg or FLAC file. Save it as MP3.")
    if not is_sound(data):
        raise unreadable
    blocks, frames = [], 0
    try:
        with soundfile.SoundFile(io.BytesIO(data)) as file:
            if (rate := file.samplerate) > _HIGHEST_RATE or rate < _MP3_RATES[0] or file.channels > 2:
                raise Refused(f"the recording “{name}” must be mono or stereo, at 8 to {_HIGHEST_RATE // 1000} kHz.")
            while len(block := file.read(_BLOCK, "float32", always_2d=True)):  # its header may understate its length
                if (frames := frames + len(block)) > LONGEST_SOUND * rate:
                    raise Refused(f"the recording “{name}” is over {LONGEST_SOUND // 60} minutes long. Split it.")
                blocks.append(np.nan_to_num(block).clip(-1, 1).mean(axis=1))
    except soundfile.SoundFileError as error:
        raise unreadable from error
    if not frames:
        raise unreadable
    if is_mp3(data) and not _ends_with_tags(data):
        return data
    samples = np.concatenate(blocks)
    if rate not in _MP3_RATES:
        from scipy.signal import resample_poly

        samples, rate = resample_poly(samples, 441, round(rate / 100)), 44_100
    with soundfile.SoundFile(saved := io.BytesIO(), "w", rate, 1, format="MP3") as file:
        for start in range(0, len(samples), _BLOCK):
            file.write(samples[start : start + _BLOCK])
    return saved.getvalue()


def _ends_with_tags(data: bytes) -> bool:
    """ID3 version 1, version 2 with a footer, or APE."""
    return data[-128:].startswith(b"TAG") or data[-10:].startswith(b"3DI") or data[-32:].startswith(b"APETAGEX")
