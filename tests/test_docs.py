"""The manual names only what exists: pages, headings, files, commands and their options."""

import re
from pathlib import Path

import pytest

from server.run.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PACKAGES = ("benchmarks", "irt", "mobile_app", "notions", "server", "tests")
FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return FENCED.sub("", page.read_text(encoding="utf-8"))


def code(page):
    """Each span of code, and each line of a shell example."""
    blocks = FENCED.findall(page.read_text(encoding="utf-8"))
    lines = [line for language, block in blocks if language in ("sh", "console") for line in block.splitlines()]
    return [*re.findall(r"`([^`]+)`", prose(page)), *(line.partition(" #")[0] for line in lines)]


def links(page):
    for target in re.findall(r"\]\(([^):]+)\)", re.sub(r"`[^`]+`", "", prose(page))):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def command_lines(page):
    for text in code(page):
        if found := re.search(r"(?:^|^\$ |=\S+ |/bin/)cinq ([a-z-]+)(.*)", text):
            yield found[1], OPTION.findall(found[2])


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = [(to, anchor) for to, anchor in links(page) if not to.exists() or (anchor and anchor not in anchors(to))]
    assert not broken


def test_every_page_and_picture_is_linked_to():
    linked = {to for page in PAGES for to, _ in links(page) if to != page}
    assert {path.resolve() for path in (ROOT / "docs").rglob("[!.]*.*")} <= linked


@each_page
def test_every_file_of_the_project_that_is_named_exists(page):
    named = re.findall(rf"(?<![\w/.-])(?:{'|'.join(PACKAGES)})/[\w/.*-]*", " ".join(code(page)))
    assert [path for path in named if not any(ROOT.glob(path.replace("NAME", "*")))] == []


@each_page
def test_every_command_and_option_exists(page):
    app = OPTION.findall((ROOT / "mobile_app" / "__main__.py").read_text(encoding="utf-8"))
    passed_on = {"app": app, "manage": ["--deploy"]}
    for name, options in command_lines(page):
        if name == "--help":
            continue
        assert name in main.commands
        own = [option for parameter in main.commands[name].params for option in parameter.opts]
        assert set(options) <= {*own, *passed_on.get(name, ())}, name


def test_every_command_is_in_the_reference():
    assert {name for name, _ in command_lines(ROOT / "docs" / "commands.md")} == set(main.commands)


def test_every_page_that_the_code_points_to_exists():
    sources = [ROOT / "Makefile", ROOT / "buildozer.spec"]
    sources += [
        path for name in PACKAGES for path in (ROOT / name).rglob("*") if path.suffix in (".py", ".html", ".po")
    ]
    named = {page for path in sources for page in re.findall(r"docs/[\w/-]+\.md", path.read_text(encoding="utf-8"))}
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []
