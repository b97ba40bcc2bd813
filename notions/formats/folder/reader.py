"""A course as a folder that a person can edit. It is read whole, or refused with every fault named."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, field_validator

from notions.course.content import FONT_TYPES, GRADES, LONGEST_CREDITS, Course, Notion, Reading, Settings
from notions.course.question import Question
from notions.errors import Refused
from notions.formats.faults import Faults
from notions.formats.files import MB, read_bytes, read_text
from notions.formats.folder.chapter_table import read_chapters, read_notions
from notions.formats.folder.escaping import UNFINISHED, file_stem
from notions.formats.folder.passages import with_passage
from notions.formats.folder.question_file import question_tables, read_question
from notions.formats.folder.ruling_table import with_rulings
from notions.formats.folder.toml_file import ANY_CASE, Section, parse_toml
from notions.formats.folder.verbatim_question import is_verbatim, read_verbatim
from notions.formats.media import LARGEST_MEDIA, kept_media, kept_name, named, source_name
from notions.formats.names import LONGEST_TITLE, Spellings, in_natural_order
from notions.formats.text.glyphs import font_characters
from notions.formats.text.markdown import images_of, text_faults
from notions.plain import folded

LARGEST_FONT = 10 * MB
LARGEST_LESSON = 1 * MB
LOWEST_TARGET, HIGHEST_TARGET = 0.3, 0.95
LANGUAGE_CODE = re.compile(r"\A[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}\Z")
LANGUAGE_HINT = "Use a code such as en, fr or es-MX."

_DEFAULTS = Settings()


class _Settings(Section):
    practice_target: float = Field(default=_DEFAULTS.practice_target, ge=LOWEST_TARGET, le=HIGHEST_TARGET)
    test_target: float = Field(default=_DEFAULTS.test_target, ge=LOWEST_TARGET, le=HIGHEST_TARGET)
    ability: Annotated[Literal["eap", "ml"], ANY_CASE] = _DEFAULTS.ability
    look_ahead: int | None = Field(default=None, ge=0, le=GRADES[-1])


class _Header(Section):
    title: str = Field(min_length=1, max_length=LONGEST_TITLE)
    language: str = "en"
    licence: str = Field(default="", max_length=LONGEST_CREDITS)
    credits: str = Field(default="", max_length=LONGEST_CREDITS)
    font: str = ""
    spare_images: list[str] = []
    settings: _Settings = _Settings()

    @field_validator("language")
    @classmethod
    def _is_a_language_code(cls, language: str) -> str:
        if not LANGUAGE_CODE.match(language):
            raise Refused(f"the language is “{language[:40]}”. {LANGUAGE_HINT}")
        return language


def read_course(folder: Path) -> Course:
    notions = Spellings("notion")
    with Faults() as faults:
        with faults.at(path := _entry(folder, "course.toml")):
            header = _Header.read(parse_toml(read_text(path), path))
        with faults.at(path := _entry(folder, "notions.csv")):
            described = read_notions(path, notions) if path.exists() else []
        chapters = read_chapters(_entry(folder, "chapters.csv"), notions)
    with Faults() as faults:
        with faults.at(path := _entry(folder, "rulings.csv")):
            chapters = with_rulings(chapters, path) if path.exists() else chapters
        content = _Content(folder, header.language, [chapter.id for chapter in chapters], notions, faults)
        questions, readings = content.questions(), content.readings()
        for name in header.spare_images:
            with faults.at(_entry(folder, "course.toml")):
                content.add_image(name)
        if header.font:
            with faults.at(_entry(folder, "course.toml")):
                content.add_font(header.font.removeprefix("media/"))
    known = {notion.id: notion for notion in described}
    return Course(
        title=header.title,
        language=header.language,
        settings=Settings(**header.settings.model_dump()),
        notions=tuple(known.get(id, Notion(id, id)) for id in notions.all),
        chapters=chapters,
        questions=questions,
        readings=readings,
        media=content.media,
        licence=header.licence,
        credits=header.credits,
    )


class _Content:
    """Reads the questions and lessons, and with them the images that they show."""

    def __init__(self, folder: Path, language: str, chapters: list[str], notions: Spellings, faults: Faults) -> None:
        self.media: dict[str, bytes] = {}
        self._folder = folder
        self._language = language
        self._chapters = {folded(spell(chapter)): chapter for spell in (file_stem, str) for chapter in chapters}
        self._notions = notions
        self._faults = faults
        self._ids = Spellings("question id")
        self._sound: set[str] = set()  # texts already checked, since choices repeat
        self._files = {path.name: path for path in _entries(_entry(folder, "media"))}

    def questions(self) -> tuple[Question, ...]:
        questions = []
        for path in _entries(_entry(self._folder, "questions")):
            with self._faults.at(path):
                if path.suffix.lower() != ".toml":
                    raise Refused("is not read. A chapter's questions go in questions/<chapter>.toml.")
                chapter = self._chapter(path.stem)
                for place, table, passages in question_tables(path):
                    with self._faults.at(place):
                        questions.append(self._question(with_passage(table, passages), chapter, place))
        return tuple(questions)

    def readings(self) -> dict[str, Reading]:
        readings = {}
        for folder in _entries(_entry(self._folder, "lessons")):
            with self._faults.at(folder):
                if not folder.is_dir():
                    raise Refused("is not read. A chapter's lessons go in the folder lessons/<chapter>/.")
                chapter, pages = self._chapter(folder.name), {}
                for path in _entries(folder):
                    with self._faults.at(path):
                        pages[path.name.lower()] = self._page(path)
                essential = pages.pop("essential.md", "") or pages.pop(f"essential{UNFINISHED}", "")
                readings[chapter] = Reading(tuple(page for page in pages.values() if page), essential)
        return readings

    def add_image(self, name: str) -> None:
        if not (path := self._file(name := kept_name(name))):
            raise Refused(f"{named(name)} is not in the media folder.")
        if name not in self.media:
            self.media[name] = kept_media(path.name, read_bytes(path, LARGEST_MEDIA))

    def _file(self, name: str) -> Path | None:
        """The author's own SVG or WAV comes before the copy that an export made of it."""
        return self._files.get(source_name(name)) or self._files.get(name)

    def add_font(self, name: str) -> None:
        if not name.lower().endswith(FONT_TYPES):
            raise Refused(f"the font “{name[:80]}” is not a .ttf or .otf file.")
        if name not in self._files:
            raise Refused(f"the font “{name[:80]}” is not in the media folder.")
        with self._faults.at(path := self._files[name]):
            if path.stat().st_size > LARGEST_FONT:
                raise Refused(f"is over the limit of {LARGEST_FONT // MB} MB. Keep only the characters that you need.")
            self.media[name] = read_bytes(path, LARGEST_FONT)
            font_characters(self.media[name])

    def _chapter(self, name: str) -> str:
        if folded(name) not in self._chapters:
            raise Refused(f"“{name}” is not a chapter of chapters.csv. Rename this, or add the chapter.")
        return self._chapters[folded(name)]

    def _question(self, table: object, chapter: str, place: str) -> Question:
        if is_verbatim(table):
            question, unfinished = read_verbatim(table, chapter, self._language)
        else:
            question, unfinished = read_question(table, chapter, self._language), False
        id = self._ids.declare(question.id, place)
        for notion in question.notions:
            if not self._notions.find(notion):
                raise Refused(f"the notion “{notion}” is in neither chapters.csv nor notions.csv.")
        # The other variants differ only in their numbers and words, and are checked at publishing.
        for text in (*question.texts, *(text for text in question.texts_of_variants if "![" in text)):
            with self._faults.at(place):
                self._check_text(text, unfinished)
        return replace(question, id=id, notions=tuple(dict.fromkeys(map(self._notions.spell, question.notions))))

    def _page(self, path: Path) -> str:
        if path.suffix.lower() != ".md":
            raise Refused("is not read. A lesson is a Markdown file, ending in .md.")
        text = as_page(read_text(path, LARGEST_LESSON))
        self._check_text(text, path.name.lower().endswith(UNFINISHED))
        return text

    def _check_text(self, text: str, unfinished: bool) -> None:
        if text in self._sound:
            return
        if not unfinished and (faults := text_faults(text)):
            raise Refused(" ".join(faults))
        for name in images_of(text):
            if self._file(name) or not unfinished:
                self.add_image(name)
        if not unfinished:
            self._sound.add(text)


def as_page(text: str) -> str:
    """A lesson's text, with its line ends normalised."""
    return "\n".join(text.splitlines()).strip()


def _entry(folder: Path, name: str) -> Path:
    """The folder's entry of that name, in whatever letter case it was saved."""
    return next((path for path in _entries(folder) if path.name.lower() == name), folder / name)


def _entries(folder: Path) -> list[Path]:
    """In name order with 2 before 10, leaving out what editors and operating systems drop in."""
    paths = folder.iterdir() if folder.is_dir() else ()
    litter = ("thumbs.db", "desktop.ini")
    kept = [p for p in paths if p.name[0] not in ".~" and p.name[-1] != "~" and p.name.lower() not in litter]
    return sorted(kept, key=lambda path: in_natural_order(path.name.lower()))
