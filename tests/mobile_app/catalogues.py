"""Students' messages and their translations. `make messages` runs this, to bring each catalogue up to date."""

import io
import re
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir, extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from notions.language import LANGUAGES, LOCALE

TRANSLATED = sorted(LANGUAGES.keys() - {"en"})
_KEYWORDS = {"_": None, "N_": None, "ngettext": (1, 2)}
_SAID = re.compile(r'{% say "([^"]+)"(?: "([^"]+)")?')


class Undated(Catalog):
    """Babel's own header has the time of day, and blanks for a translator's name and address."""

    @Catalog.mime_headers.getter
    def mime_headers(self):
        kept = ("Language", "Plural-Forms", "Content-Type")
        return [(name, value) for name, value in super().mime_headers if name in kept]


def extracted():
    return list(dict.fromkeys(definitions()))


def definitions():
    """A string each time that a message is written, or a pair for one with a plural."""
    root = Path(__file__).parents[2]
    speaking = (path for path in sorted((root / "server").rglob("*.py")) if "notions.language" in path.read_text())
    packages = (root / "mobile_app", root / "notions")
    found = [found[2] for each in packages for found in extract_from_dir(each, keywords=_KEYWORDS)]
    found += [found[1] for path in speaking for found in extract_from_file("python", path, _KEYWORDS)]
    for template in sorted((root / "server").rglob("*.html")):
        found += [(one, several) if several else one for one, several in _SAID.findall(template.read_text())]
    return found


def po_file(language):
    return LOCALE / language / "LC_MESSAGES" / "cinq.po"


def read(language):
    with po_file(language).open("rb") as file:
        return read_po(file, abort_invalid=True)


def update(language):
    path = po_file(language)
    earlier = read(language) if path.exists() else Catalog(language, header_comment="# Cinq's messages.")
    catalogue = Undated(language, header_comment=earlier.header_comment, fuzzy=False)
    catalogue.mime_headers = earlier.mime_headers  # for its plural rule
    for message in extracted():
        catalogue.add(message, earlier[message].string if message in earlier else None).flags.clear()
    write_po(text := io.BytesIO(), catalogue, width=120)
    write_mo(compiled := io.BytesIO(), catalogue)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.getvalue().rstrip() + b"\n")
    path.with_suffix(".mo").write_bytes(compiled.getvalue())
    return [message.id for message in read(language) if message.id and not all(forms(message.string))]


def forms(message):
    return (message,) if isinstance(message, str) else tuple(message)


if __name__ == "__main__":
    for code in TRANSLATED:
        for untranslated in update(code):
            print(f"{po_file(code)}: translate {untranslated!r}, then run this again.")
