"""Staff's messages and their French. `make messages` runs this; name an area, such as `studio`, for that one alone."""

import io
import sys
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.utils.translation.template import templatize

from tests.mobile_app.catalogues import Undated, forms

SERVER = Path(__file__).parents[2] / "server"
AREAS = {name: SERVER / "web" / name for name in ("admin", "studio", "tutor")} | {"rest": SERVER}
_KEYWORDS = {"gettext": None, "gettext_lazy": None, "gettext_noop": None, "pgettext": ((1, "c"), 2)}
_OF_TEMPLATES = _KEYWORDS | {"_": None, "ngettext": (1, 2)}


def extracted(area):
    """Each message, with its context. In Python, staff's go through `gettext`, and students' through `_`."""
    found = {}
    for path in sorted(AREAS[area].rglob("*")):
        if path.suffix not in (".py", ".html") or area != next(name for name in AREAS if AREAS[name] in path.parents):
            continue
        text = path.read_text()
        if path.suffix == ".html":
            text, keywords = "\n".join(map(str.lstrip, templatize(text).splitlines())), _OF_TEMPLATES
        else:
            is_staffs = "ngettext" not in "".join(line for line in text.splitlines() if "notions.language" in line)
            keywords = _KEYWORDS | ({"ngettext": (1, 2)} if is_staffs else {})
        found |= {
            (message, context): None
            for _, message, _, context in extract("python", io.BytesIO(text.encode()), keywords)
        }
    return list(found)


def po_file(area):
    return AREAS[area] / "locale/fr/LC_MESSAGES/django.po"


def read(area):
    with po_file(area).open("rb") as file:
        return read_po(file, abort_invalid=True)


def update(area):
    earlier = read(area) if po_file(area).exists() else Catalog("fr")
    catalogue = Undated("fr", header_comment="# Cinq's messages for staff.", fuzzy=False)
    for message, context in extracted(area):
        known = earlier.get(message, context)
        catalogue.add(message, known and known.string, context=context).flags.clear()
    write_po(text := io.BytesIO(), catalogue, width=120)
    write_mo(compiled := io.BytesIO(), catalogue)
    po_file(area).parent.mkdir(parents=True, exist_ok=True)
    po_file(area).write_bytes(text.getvalue().rstrip() + b"\n")
    po_file(area).with_suffix(".mo").write_bytes(compiled.getvalue())
    return [message.id for message in read(area) if message.id and not all(forms(message.string))]


if __name__ == "__main__":
    settings.configure()
    for name in sys.argv[1:] or AREAS:
        if lacking := update(name):
            print(f"{po_file(name)}: translate {len(lacking)} messages, such as {lacking[0]!r}, then run this again.")
