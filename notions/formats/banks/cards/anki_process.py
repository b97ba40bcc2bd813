"""A program that reads the cards of an Anki collection, which is an SQLite database."""

import json
import sqlite3
from contextlib import closing
from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from notions.errors import Refused
from notions.formats.child_process import answer

_MOST_CARDS = 100_000
_NoteTypes = dict[int, tuple[list[str], list[tuple[str, str]]]]  # each one's fields, and the two sides of its templates
RawCard = tuple[str, int, dict[str, str], str, str]  # its deck, its number in its note, the fields, and the two sides


def protobuf_field(message: bytes, number: int) -> list[bytes]:
    return [field.data for field in UnknownFieldSet(Empty.FromString(message)) if field.field_number == number]


def _cards(data: bytes) -> list[RawCard]:
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(data[:18] + b"\1\1" + data[20:])  # as if it kept no write-ahead log, which memory cannot
        database.create_collation("unicase", lambda one, other: (one > other) - (one < other))
        try:
            has_tables = database.execute("SELECT ver FROM col").fetchone()[0] > 11
            types, decks = _from_tables(database) if has_tables else _from_json(database)
            query = "SELECT coalesce(nullif(odid, 0), did), ord, mid, flds FROM cards JOIN notes n ON n.id = nid"
            rows = database.execute(f"{query} ORDER BY nid, ord LIMIT {_MOST_CARDS + 1}").fetchall()
        except sqlite3.Error:
            raise Refused("is not an Anki deck, or is damaged. Export it again.") from None
    if len(rows) > _MOST_CARDS:
        raise Refused(f"has more than {_MOST_CARDS:,} cards. Export a part of the deck.")
    cards = []
    for deck, number, type, fields in rows:
        names, templates = types[type]
        sides = templates[min(number, len(templates) - 1)]  # a cloze has one template for all its cards
        cards.append((decks.get(deck, ""), number, dict(zip(names, fields.split("\x1f"), strict=False)), *sides))
    return cards


def _from_json(database: sqlite3.Connection) -> tuple[_NoteTypes, dict[int, str]]:
    models, decks = map(json.loads, database.execute("SELECT models, decks FROM col").fetchone())
    types = {
        int(id): ([each["name"] for each in model["flds"]], [(each["qfmt"], each["afmt"]) for each in model["tmpls"]])
        for id, model in models.items()
    }
    return types, {int(id): deck["name"] for id, deck in decks.items()}


def _from_tables(database: sqlite3.Connection) -> tuple[_NoteTypes, dict[int, str]]:
    types: dict[int, Any] = {}
    for id, name in database.execute("SELECT ntid, name FROM fields NOT INDEXED ORDER BY ntid, ord"):
        types.setdefault(id, ([], []))[0].append(name)
    for id, config in database.execute("SELECT ntid, config FROM templates NOT INDEXED ORDER BY ntid, ord"):
        types[id][1].append(tuple(b"".join(protobuf_field(config, side)).decode() for side in (1, 2)))
    decks = database.execute("SELECT id, name FROM decks NOT INDEXED")
    return types, {id: name.replace("\x1f", "::") for id, name in decks}


if __name__ == "__main__":
    answer(_cards)
