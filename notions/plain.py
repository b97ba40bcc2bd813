"""Dataclasses as JSON and back. Unknown keys are ignored, so that a later version may add some."""

import hashlib
import unicodedata
from dataclasses import is_dataclass
from functools import cache

from cattrs.preconf.json import make_converter

converter = make_converter(omit_if_default=True)
# cattrs forgets the functions that it has compiled whenever it meets a new type of mapping.
converter.register_structure_hook_factory(is_dataclass, cache(converter.gen_structure_attrs_fromdict))
converter.register_unstructure_hook_factory(is_dataclass, cache(converter.gen_unstructure_attrs_fromdict))
# A release has columns of tens of thousands of these, which cattrs would read one call at a time.
_COLUMNS: dict[object, type] = {tuple[float, ...]: float, tuple[int, ...]: int, tuple[str, ...]: str}
converter.register_structure_hook_func(_COLUMNS.__contains__, lambda plain, kind: tuple(map(_COLUMNS[kind], plain)))

_KEYBOARD_FORMS = str.maketrans({"œ": "oe", "æ": "ae", "’": "'"})


def to_json(value: object) -> str:
    return converter.dumps(value, separators=(",", ":"), ensure_ascii=False, sort_keys=True)


def fingerprint(value: object, length: int = 16) -> str:
    """A short name that changes whenever `value` does."""
    return hashlib.sha256(to_json(value).encode()).hexdigest()[:length]


def folded(name: str) -> str:
    """The form in which two spellings of a name are equal: case, spacing and Unicode variants are set aside."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def searchable(text: str) -> str:
    """The form in which a search compares words: case and accents are set aside."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_KEYBOARD_FORMS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
