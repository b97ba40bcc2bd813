"""A content folder: its lessons as chapters, its skills as notions, and each part of a problem as a question."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from notions.authoring.prerequisite_guesses import guessed_prerequisites
from notions.course.content import LONGEST_CREDITS
from notions.errors import Refused
from notions.formats.banks import remarks
from notions.formats.banks.bank import FoundChapter, QuestionBank, Skipped
from notions.formats.banks.checking import add_question, skipping
from notions.formats.banks.oatutor.content import CoursePlan, Credited, Hint, Lesson, Part, Problem
from notions.formats.banks.oatutor.questions import ProblemReader
from notions.formats.banks.pictures import Images
from notions.formats.doubts import chosen, required
from notions.formats.faults import BadFile
from notions.formats.file_trees import Tree
from notions.formats.files import LARGEST_COURSE_FILE
from notions.formats.names import LONGEST_ID, LONGEST_TITLE, in_natural_order, one_line

Read = TypeVar("Read")
PLANS = "coursePlans.json"
_OF_A_PROBLEM = re.compile(r"content-pool/([^/]+)/(?:\1\.json|steps/([^/]+)/(?:(\2\.json)|tutoring/[^/.][^/]*\.json))")
_PREREQUISITES = {"proposed": "Propose some, from the words that chapters share", "none": "Leave them for me to tag"}


@dataclass
class _Files:
    """Of one problem, by the id of each part."""

    parts: dict[str, str] = field(default_factory=dict)
    hints: dict[str, str] = field(default_factory=dict)


def is_a_book(tree: Tree) -> bool:
    return any(posixpath.basename(name) == PLANS for name in tree.names)


def read_book(tree: Tree, path: Path) -> QuestionBank:
    roots = {posixpath.dirname(name) or ".": name for name in tree.names if posixpath.basename(name) == PLANS}
    several = {root: root for root in roots}
    root = required(path, "folder", "Which content folder should be read?", several) if len(roots) > 1 else min(roots)
    return _Book(tree, path, roots[root].removesuffix(PLANS)).read()


class _Book:
    def __init__(self, tree: Tree, path: Path, root: str) -> None:
        self._tree, self._path, self._root, self._names = tree, path, root, set(tree.names)
        self._bank, self._credited = QuestionBank(), list[Credited]()
        try:
            self._plans = self._json(PLANS, list[CoursePlan])
            self._skills = self._json("skillModel.json", dict[str, list[str]])
        except Refused as error:
            raise BadFile(f"{path}: {error}") from None

    def read(self) -> QuestionBank:
        by_id = {lesson.id: lesson for plan in self._plans for lesson in plan.lessons}
        problems: dict[str, list[tuple[str, Problem, _Files]]] = defaultdict(list)
        for id, files in self._files().items():
            with skipping(self._bank, f"problem {id}"):
                problem = self._json(f"content-pool/{id}/{id}.json", Problem)
                problems[(by_id.get(problem.lesson_id or "") or self._lesson_by_skill(files)).id].append(
                    (id, problem, files)
                )
        plan = self._plan(problems.keys())
        titles = [_title(lesson) for lesson in plan.lessons]
        for number, (lesson, title) in enumerate(zip(plan.lessons, titles, strict=True), 1):
            title, first = title if titles.count(title) == 1 else f"{title} ({number})", len(self._bank.found)
            for id, problem, files in problems.pop(lesson.id, ()):
                self._add_problem(id, problem, files, title)
            if skills := [skill for found in self._bank.found[first:] for skill in found.question.notions]:
                self._bank.chapters.append(FoundChapter(title, expected=tuple(dict.fromkeys(skills))))
                self._bank.notions |= {skill: _skill_title(skill) for skill in skills}
        self._propose_prerequisites()
        sources = [(plan.oer, plan.license), *((each.oer, each.license) for each in self._credited)]
        credits, licences = zip(*sources, strict=True)
        title = one_line(plan.course_name, LONGEST_TITLE)
        return replace(self._bank, title=title, credits=_lines(credits), licence=_lines(licences))

    def _plan(self, filled: Iterable[str]) -> CoursePlan:
        lessons = set(filled)
        plans = {plan.course_name: plan for plan in self._plans if any(each.id in lessons for each in plan.lessons)}
        if not plans:
            reasons = (f"{each.where}: {each.reason}" for each in self._bank.skipped[:5])
            raise BadFile(f"{self._path}: has no problem of any course in {PLANS}.", *reasons)
        names = {name: name for name in plans}
        return plans[required(self._path, "book", "Which book?", names) if len(plans) > 1 else min(plans)]

    def _lesson_by_skill(self, files: _Files) -> Lesson:
        """Older content names no lesson. OATutor itself goes by the skills."""
        skills = {skill for part in files.parts for skill in self._skills.get(part, ())}
        lessons = (each for plan in self._plans for each in plan.lessons if skills & each.learning_objectives.keys())
        if not (lesson := next(lessons, None)):
            raise Refused(f"it belongs to no lesson of {PLANS}.")
        return lesson

    def _add_problem(self, id: str, problem: Problem, files: _Files, chapter: str) -> None:
        bank, before, is_broken = self._bank, "", False
        images = Images(bank.media, lambda name: self._bytes(f"content-pool/{id}/figures/{name}"))
        reader = ProblemReader(problem, images, bank.media)
        if not files.parts:
            bank.skipped.append(Skipped(f"problem {id}", "it has no part to answer."))
        for name, file in sorted(files.parts.items()):
            count = len(bank.found)
            with skipping(bank, where := f"part {name}"):
                part = self._json(file, Part)
                hints = self._json(files.hints[name], list[Hint]) if name in files.hints else []
                self._credited += [problem, *hints]
                question = reader.question(part, hints, stands_alone=len(files.parts) == 1)
                if is_broken:
                    remarks.note("An earlier part of its problem is left out. Check that it can do without.")
                skills = tuple(filter(None, (one_line(each, LONGEST_ID) for each in self._skills.get(name, ()))))
                add_question(bank, where, replace(question, id=name, chapter=chapter, notions=skills, after=before))
            before, is_broken = (name, is_broken) if len(bank.found) > count else (before, True)

    def _propose_prerequisites(self) -> None:
        bank = self._bank
        if chosen("prerequisites", "The book names no prerequisites.", _PREREQUISITES, "proposed") == "none":
            return
        words = {id: [title] for id, title in bank.notions.items()}
        for found in bank.found:
            for notion in found.question.notions:
                words[notion] += found.question.texts
        texts = {notion: " ".join(dict.fromkeys(each)) for notion, each in words.items()}
        guesses = guessed_prerequisites([chapter.expected for chapter in bank.chapters], texts)
        bank.chapters = [replace(each, prerequisites=own) for each, own in zip(bank.chapters, guesses, strict=True)]

    def _files(self) -> dict[str, _Files]:
        found: dict[str, _Files] = defaultdict(_Files)
        for name in sorted(
            (name.removeprefix(self._root) for name in self._names if name.startswith(self._root)), key=in_natural_order
        ):
            if place := _OF_A_PROBLEM.fullmatch(name):
                files = found[place[1]]
                if place[2]:
                    (files.parts if place[3] else files.hints).setdefault(place[2], name)
        return found

    def _bytes(self, name: str) -> bytes | None:
        return self._tree.read(self._root + name, LARGEST_COURSE_FILE) if self._root + name in self._names else None

    def _json(self, name: str, kind: type[Read]) -> Read:
        if (data := self._bytes(name)) is None:
            raise Refused(f"{name} is missing.")
        try:
            read: Read = _adapter(cast("Any", kind)).validate_json(data.decode("utf-8-sig", "replace"))
        except ValidationError as error:
            fault = error.errors()[0]
            raise Refused(
                f"{name} cannot be read: {' '.join(map(str, [*fault['loc'], fault['msg']]))[:200]}."
            ) from None
        return read


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _title(lesson: Lesson) -> str:
    return (
        one_line(
            f"{lesson.name.removeprefix('Lesson ') if lesson.topics else lesson.name} {lesson.topics}",
            LONGEST_TITLE - 10,
        )
        or "Lesson"
    )


def _skill_title(skill: str) -> str:
    words = one_line(skill.replace("_", " "), LONGEST_TITLE)
    words = words.replace("**2", "²").replace("**3", "³").rstrip(". ") or skill
    return words[0].upper() + words[1:]


def _lines(sources: Iterable[str | None]) -> str:
    """Each source once, by its name and its first address. Some books give every page as a source."""
    named: dict[str, str] = {}
    for source in filter(None, dict.fromkeys(sources)):
        address, _, name = one_line(source, 300).partition("<")
        named.setdefault(name.strip("> ") or address.strip(), address.strip())
    lines = (name if address in ("", name) else f"{name}, {address}" for name, address in named.items() if name)
    return "\n".join(lines)[:LONGEST_CREDITS]
