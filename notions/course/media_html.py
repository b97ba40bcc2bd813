"""An image and a recording in a page, whether the server or the web app writes it."""

from html import escape

from notions.language import _

_PLAYER = 'controls controlslist="nodownload" preload="metadata"'


def image_html(address: str, words: str) -> str:
    return f'<img src="{escape(address)}" alt="{escape(words)}">'


def sound_html(address: str, words: str) -> str:
    """The browser's own player needs no script, and a tap on it is not passed on to a label around it."""
    label = escape(words or _("Recording"))
    return f'<audio {_PLAYER} src="{escape(address)}" aria-label="{label}"></audio>'
