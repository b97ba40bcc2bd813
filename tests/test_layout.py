"""The source stays small enough to find one's way in. import-linter holds the layers."""

import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
MODULES = [
    path.relative_to(ROOT)
    for package in ("irt", "mobile_app", "notions", "server")
    for path in (ROOT / package).rglob("*.py")
]


def test_the_server_has_at_most_20_packages_and_loose_modules():
    assert len({path.parts[1] for path in MODULES if path.parts[0] == "server"}) <= 20


def test_no_folder_has_more_than_24_modules():
    sizes = Counter(path.parent.as_posix() for path in MODULES)
    assert {folder: size for folder, size in sizes.items() if size > 24} == {}


def test_a_possessive_group_is_atomic_too():
    """Before Python 3.11.5, and so on Debian 12, `(?:…)*+` can match wrongly. `(?>…)*+` is right."""
    token = re.compile(r"\\.|\[\^?]?(?:\\.|[^]\\])*]|\((?:\?>)?|\)(?:[*+?}]\+|\{[\d,]+}\+)?")
    found = Counter()
    for line in (line for path in MODULES for line in (ROOT / path).read_text(encoding="utf-8").splitlines()):
        opened = []
        for each in token.findall(line):
            if each[0] == "(":
                opened.append(each)
            elif each[0] == ")" and opened:
                found[opened.pop()] += each != ")"
    assert found["(?>"]
    assert not found["("]
