"""An Anki package (.apkg): each card as its own template shows it, with its images and recordings."""

import json
import re
from html import escape
from pathlib import Path

import zstandard
from google.protobuf.message import DecodeError

from notions.errors import Refused
from notions.formats.archive import LARGEST_ZIP, Archive
from notions.formats.banks import remarks
from notions.formats.banks.bank import QuestionBank
from notions.formats.banks.cards import anki_process
from notions.formats.banks.cards.pairs import Pair, add_pairs
from notions.formats.banks.checking import BLANK, skipping
from notions.formats.banks.from_html import to_markdown, to_plain
from notions.formats.banks.pictures import Images
from notions.formats.child_process import read_in_child
from notions.formats.faults import BadFile
from notions.formats.files import LARGEST_COURSE_FILE, MB

COLLECTIONS = ("collection.anki21b", "collection.anki21", "collection.anki2")  # an older one may only say “update Anki”
_ZSTD_START = b"\x28\xb5\x2f\xfd"
_LONGEST_READ = 30  # seconds
_LONGEST_SIDE = 20_000  # characters of a template
_MOST_NESTING = 10
_SECTION = re.compile(r"\{\{([#^])\s*([^{}]{1,100}?)\s*}}((?:(?!\{\{[#^]).)*?)\{\{/\s*\2\s*}}", re.DOTALL)
_FIELD = re.compile(r"\{\{([^{}]{1,200})}}")
_CLOZE = re.compile(r"\{\{c(\d{1,3})::((?>(?!\{\{c\d|}}(?!})).)*+)}}", re.DOTALL)
_ANSWER_LINE = re.compile(r"<hr id=.?answer.?\s*/?>")
_MATHS = re.compile(r"\[\$\$?](.{1,2000}?)\[/\$\$?]|<anki-mathjax[^<>]*>(.{1,2000}?)</anki-mathjax>", re.DOTALL)


def read_deck(archive: Archive, path: Path) -> QuestionBank:
    collection = _unpacked(archive, next(name for name in COLLECTIONS if name in archive), LARGEST_ZIP, path)
    stopped = "is not an Anki deck, or is too large. Export a part of it."
    cards: list[anki_process.RawCard] = read_in_child(anki_process.__name__, path, collection, _LONGEST_READ, stopped)
    bank, files, pairs = QuestionBank(), _media(archive, path), []
    images = Images(
        bank.media, lambda name: _unpacked(archive, files[name], LARGEST_COURSE_FILE, path) if name in files else None
    )
    has_one_root = len({deck.split("::")[0] for deck, *_ in cards}) == 1
    for place, (deck, number, fields, front, back) in enumerate(cards, 1):
        with skipping(bank, where := f"card {place}"):
            names = deck.split("::")
            chapter = " / ".join(names[1:] if names[1:] and has_one_root else names)
            shown = [to_markdown(_as_html(side), images) for side in _sides(front, back, fields, number + 1)]
            if not (shown[0] and shown[1]):
                raise Refused(f"its {'back' if shown[0] else 'front'} is empty.")
            can_turn = "cloze:" not in front
            pairs.append(
                Pair(
                    where,
                    shown[0],
                    shown[1],
                    "" if deck == "Default" else chapter,
                    shown[2],
                    can_turn,
                    remarks.taken().notes,
                )
            )
    add_pairs(bank, pairs, "cards")
    return bank


def _sides(front: str, back: str, fields: dict[str, str], cloze: int) -> tuple[str, str, str]:
    """The HTML of the front, of the answer, and of what follows the answer."""
    if any("image-occlusion:" in text for text in fields.values()):
        raise Refused("it hides parts of an image, which Cinq cannot draw.")
    if max(len(front), len(back)) > _LONGEST_SIDE:
        front, back = (
            re.sub(r"(?s)<(script|style)\b.*?</\1>", "", side[: 20 * _LONGEST_SIDE])[:_LONGEST_SIDE]
            for side in (front, back)
        )
    front, back = (_with_sections(side, fields) for side in (front, _ANSWER_LINE.split(back)[-1]))
    on_front = {tag.rpartition(":")[2].strip() for tag in _FIELD.findall(front) if "type:" not in tag}
    hidden: list[str] = []

    def gap(found: re.Match[str]) -> str:
        words, _, hint = found[2].partition("::")
        if int(found[1]) != cloze:
            return words
        hidden.append(words)
        return BLANK + (f" ({hint})" if hint else "")

    def field(tag: re.Match[str], *, is_back: bool) -> str:
        *filters, name = (each.strip() for each in tag[1].split(":"))
        if (name in on_front if is_back else "type" in filters) or any(
            each.startswith(("tts", "hint")) for each in filters
        ):
            return ""
        text = fields.get(name, "")
        for _ in range(_MOST_NESTING * ("cloze" in filters)):
            text = _CLOZE.sub(gap, text)
        return escape(to_plain(text)) if "text" in filters else text

    question = _FIELD.sub(lambda tag: field(tag, is_back=False), front)
    answer = _FIELD.sub(lambda tag: field(tag, is_back=True), back)
    return (question, ", ".join(hidden), answer) if "cloze:" in front else (question, answer, "")


def _with_sections(template: str, fields: dict[str, str]) -> str:
    """{{#Field}}…{{/Field}} shows if the field is filled, and {{^Field}}…{{/Field}} if it is empty."""
    for _ in range(_MOST_NESTING):
        template = _SECTION.sub(
            lambda part: part[3] * (bool(fields.get(part[2], "").strip()) == (part[1] == "#")), template
        )
    return template


def _as_html(side: str) -> str:
    side = _MATHS.sub(lambda found: rf"\({found[1] or found[2]}\)", side)
    return re.sub(r"\[sound:([^][]{1,300})]", lambda sound: f' <audio src="{sound[1]}"></audio> ', side)


def _media(archive: Archive, path: Path) -> dict[str, str]:
    """The zip numbers its files. This gives each one's number by its name."""
    listed = _unpacked(archive, "media", LARGEST_COURSE_FILE, path) if "media" in archive else b""
    try:
        if listed.lstrip(b" ").startswith(b"{"):
            names = {str(name): number for number, name in json.loads(listed).items()}
        else:
            entries = anki_process.protobuf_field(listed, 1)
            names = {anki_process.protobuf_field(entry, 1)[0].decode(): str(at) for at, entry in enumerate(entries)}
    except (ValueError, DecodeError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise BadFile(f"{path}: its list of media is damaged. Export it again.") from error
    return {name: number for name, number in names.items() if number in archive}


def _unpacked(archive: Archive, name: str, limit: int, path: Path) -> bytes:
    if not (data := archive.read(name, limit)).startswith(_ZSTD_START):
        return data
    try:
        data = zstandard.ZstdDecompressor().stream_reader(data).read(limit + 1)
    except zstandard.ZstdError as error:
        raise BadFile(f"{path}: “{name}” is damaged. Export it again.") from error
    if len(data) > limit:
        raise BadFile(f"{path}: “{name}” is over the limit of {limit // MB:,} MB.")
    return data
