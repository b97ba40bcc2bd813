"""Notes, terms, decks and statements of any size, in made-up words."""

import io
import json
import random
import sqlite3
import zipfile
from contextlib import closing
from uuid import uuid4

_TERMS_A_DECK = 20


def words(rng: random.Random, count: int) -> str:
    syllables = [consonant + vowel for consonant in "bdfklmnprstv" for vowel in "aeiou"]
    return " ".join("".join(rng.choices(syllables, k=rng.randint(2, 4))) for _ in range(count))


def markdown_notes(rng: random.Random, chapters: int) -> bytes:
    """Five lessons a chapter, each of eight paragraphs with a word in bold."""
    lines = []
    for _ in range(chapters):
        lines.append(f"# {words(rng, 3)}")
        for _ in range(5):
            lines.append(f"## {words(rng, 3)}")
            lines += [f"The {words(rng, 9)} **{words(rng, 1)}** {words(rng, 4)}. A {words(rng, 30)}." for _ in range(8)]
    return "\n\n".join(lines).encode()


def pdf_notes(rng: random.Random, pages: int) -> bytes:
    """A heading and forty lines a page."""
    kids = " ".join(f"{4 + 2 * page} 0 R" for page in range(pages))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {pages}/Kids[{kids}]/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in range(pages):
        lines = " ".join(f"(The {words(rng, 10)}.)'" for _ in range(40))
        text = f"BT /F 20 Tf 60 760 Td ({words(rng, 3)})Tj /F 11 Tf 0 -20 Td 15 TL {lines} ET"
        objects.append(f"<</Type/Page/Parent 2 0 R/Contents {5 + 2 * page} 0 R>>")
        objects.append(f"<</Length {len(text)}>>stream\n{text}\nendstream")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    return f"{body}{table}trailer<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF".encode()


def term_list(rng: random.Random, terms: int) -> bytes:
    return "".join(f"{words(rng, 2)}\t{words(rng, 6)}\n" for _ in range(terms)).encode()


def anki_deck(rng: random.Random, cards: int) -> bytes:
    sides = {"qfmt": "{{Front}}", "afmt": "{{FrontSide}}<hr id=answer>{{Back}}"}
    types = {1: {"flds": [{"name": "Front"}, {"name": "Back"}], "tmpls": [sides]}}
    decks = {number: {"name": f"Words::Unit {number}"} for number in range(cards // _TERMS_A_DECK + 1)}
    with closing(sqlite3.connect(":memory:")) as database, zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        database.executescript(
            "CREATE TABLE col (ver, models, decks); CREATE TABLE cards (nid, did, odid, ord);"
            "CREATE TABLE notes (id INTEGER PRIMARY KEY, mid, flds)"
        )
        database.execute("INSERT INTO col VALUES (11, ?, ?)", [json.dumps(types), json.dumps(decks)])
        for id in range(cards):
            database.execute("INSERT INTO notes VALUES (?, 1, ?)", [id, f"<b>{words(rng, 2)}</b>\x1f{words(rng, 6)}"])
            database.execute("INSERT INTO cards VALUES (?, ?, 0, 0)", [id, id // _TERMS_A_DECK])
        database.commit()
        archive.writestr("collection.anki2", database.serialize())
    return file.getvalue()


def statements(rng: random.Random, count: int, people: int) -> list[dict[str, object]]:
    """As H5P sends them, on fifty questions."""
    from tests.other_tools import h5p

    questions = [h5p(number, right=bool(number % 3)) for number in range(50)]
    return [
        rng.choice(questions) | {"id": str(uuid4()), "actor": {"mbox": f"mailto:s{number % people}@example.org"}}
        for number in range(count)
    ]
