"""Works out what a question bank changes in a draft."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

from notions.authoring.gaps import some
from notions.course.content import LONGEST_CREDITS, Course
from notions.course.question import Question, item_of
from notions.course.release import digest_of
from notions.errors import Refused
from notions.formats.banks.bank import Found, FoundChapter, QuestionBank
from notions.formats.banks.passages import left_out
from notions.formats.names import LONGEST_ID, one_line
from notions.formats.variants.making import with_variants
from notions.plain import folded
from server.courses import models
from server.courses.banks.lessons import mark_of, with_lessons
from server.courses.banks.lineage import LastImport, Lineage, found_lineage, given_lineage, in_draft
from server.courses.banks.matching import Traits
from server.courses.banks.merging import differences, filled_in, merged, spelt_as
from server.courses.exported_versions import exported_before_edits, keeps_the_edit
from server.courses.fresh_ids import FreshIds
from server.courses.import_plan import ImportPlan, Options, QuestionChange
from server.courses.notions import former_names
from server.courses.placing import Places
from server.courses.stored import questions_at, versions_of

_MOST_SEARCHED = 1000  # in a larger course, a look-alike is found only if it has the same id or key


def plan_bank(row: models.Course | None, frame: Course, bank: QuestionBank, name: str, options: Options) -> ImportPlan:
    """`row` is None for a course that does not exist yet. `frame` is its draft without the questions."""
    questions = [found.question for found in bank.found]
    traits = [Traits(question) for question in questions]
    lineage = _lineage(row, name, questions, traits, options.corrects)
    draft = replace(frame, questions=_possible_matches(row, questions, lineage)) if row else frame
    namesakes = {question.id: question for question in draft.questions}
    digests = {name: digest_of(data) for name, data in bank.media.items()} | (row.media if row else {})
    respelt = [
        Traits(spelt_as(q, namesakes[q.id], digests)) if q.id in namesakes else t
        for q, t in zip(questions, traits, strict=True)
    ]
    ids = lineage.ids | in_draft(draft, respelt, lineage.ids)
    joining = _BankMerger(row, draft, lineage.remembered, name, options, digests)
    joining.recall_export({id: questions[place] for place, id in ids.items()})
    chapters = {joining.places.tagged(each, bank.notions): each for each in bank.chapters}
    earlier = dict(lineage.remembered.questions)
    suffixes = tuple(sorted({*lineage.remembered.suffixes, PurePath(name).suffix.lower()}))
    if len(suffixes) > 1:
        for place, id in lineage.ids.items():
            questions[place] = filled_in(questions[place], earlier[id])
    changes = [
        joining.change(replace(found, question=question), ids.get(place))
        for place, (found, question) in enumerate(zip(bank.found, questions, strict=True))
    ]
    present = {change.question.id: question for change, question in zip(changes, questions, strict=True)}
    absent = {id: question for id, question in earlier.items() if id not in present}
    # A declined change is not remembered, so that importing the file again offers it again.
    present = {
        id: earlier[id] if id in joining.declined else q
        for id, q in present.items()
        if id in earlier or id not in joining.declined
    }
    missing = [QuestionChange("missing", question) for question in draft.questions if question.id in absent]
    lessons, header = _lessons(row, chapters), _header(row, frame, bank)
    others = [f"Lessons are added or changed in: {some([chapters[id].title for id in lessons])}."] * bool(lessons)
    others += [f"The course's {name}: {'; '.join(text.splitlines())}." for name, text in header.items()]
    return ImportPlan(
        kind="bank",
        file=name,
        changes=(*changes, *missing),
        skipped=left_out(bank),
        new_chapters=tuple(joining.places.new_chapters),
        new_notions=tuple(joining.places.new_notions),
        others=tuple(others),
        lessons=lessons,
        lesson_marks=tuple(map(mark_of, bank.lessons)),
        header=header,
        notes=tuple(bank.notes),
        corrects=lineage.file.pk if lineage.file else None,
        remembered=LastImport(tuple((present | absent).items()), joining.places.by_category, tuple(absent), suffixes),
    )


def _lessons(row: models.Course | None, chapters: dict[str, FoundChapter]) -> dict[str, tuple[str, ...]]:
    if not (chapters := {id: each for id, each in chapters.items() if each.lessons}):
        return {}
    held = dict(row.chapters.values_list("key", "lessons")) if row else {}
    imported = set(" ".join(row.bank_files.values_list("marks", flat=True)).split()) if row else set()
    merged = {id: with_lessons(each.title, held.get(id, ()), each.lessons, imported) for id, each in chapters.items()}
    return {id: lessons for id, lessons in merged.items() if list(lessons) != held.get(id)}


def _header(row: models.Course | None, frame: Course, bank: QuestionBank) -> dict[str, str]:
    """Credits are added to those that the course has. Only a new course takes the file's title."""
    header = {"title": bank.title} if bank.title and not row else {}
    for name in "licence", "credits":
        held, lines = getattr(frame, name), getattr(bank, name).splitlines()
        if lacking := [line for line in lines if line not in held]:
            header[name] = "\n".join(filter(None, [held, *lacking]))[:LONGEST_CREDITS]
    return header


def _possible_matches(row: models.Course, questions: list[Question], lineage: Lineage) -> tuple[Question, ...]:
    """The draft's questions that the file's might match: its earlier ones, and those of the same name or key."""
    ids = {id for id, _ in lineage.remembered.questions}
    if not row.questions.exists():
        return ()
    unexplained = [question for place, question in enumerate(questions) if place not in lineage.ids]
    names = {folded(question.id) for question in unexplained}
    keys = {item_of("", question.version) for question in unexplained}
    if any(question.kind == "numeric" for question in unexplained):  # with another tolerance, it is still the same one
        ids.update(row.questions.filter(draft__kind="numeric").values_list("key", flat=True))
    listed = list(row.questions.values_list("key", "draft__version", "draft"))
    takes_all = bool(unexplained) and len(listed) <= _MOST_SEARCHED
    wanted = [pk for id, v, pk in listed if takes_all or id in ids or item_of("", v) in keys or folded(id) in names]
    return tuple(questions_at(wanted))


def _lineage(
    row: models.Course | None, name: str, questions: list[Question], traits: list[Traits], corrects: int | None
) -> Lineage:
    if corrects:
        if not (file := row and row.bank_files.filter(pk=corrects).first()):
            raise Refused("This course has no such earlier file.")
        return given_lineage(file, traits)
    return found_lineage(row, name, questions, traits) if row and corrects is None else Lineage()


def _corrected(
    draft: Question, was: Question | None, now: Question, language: str, digests: Mapping[str, str]
) -> tuple[Question, list[str]]:
    """As `merged`. Formulas are merged as they are written, and the variants made again."""
    if now.variation:
        question, clashes = _corrected(draft.as_written, was and was.as_written, now.as_written, language, digests)
        kept = was and was.variables == now.variables
        clashes += ["variables"] * bool(was and not kept and draft.variables not in (was.variables, now.variables))
        return with_variants(question, draft.variables if kept else now.variables, language), clashes
    if was != now:
        now, was = spelt_as(spelt_as(now, was or draft, digests), draft, digests), was and spelt_as(was, draft, digests)
    question, clashes = merged(draft, was, now) if was else merged(draft, draft, filled_in(now, draft))
    if draft.variation and (question.texts, question.choices) != (draft.texts, draft.choices):
        return replace(question, variation=None, variant=""), [*clashes, "variables"]
    return question, clashes


class _BankMerger:
    def __init__(
        self,
        row: models.Course | None,
        draft: Course,
        earlier: LastImport,
        name: str,
        options: Options,
        digests: Mapping[str, str],
    ) -> None:
        known = {category: id for category, id in earlier.chapters.items() if category or not options.chapter}
        self.places = Places(draft, known, options.grade, row.published_chapters if row else (), former_names(row))
        self.declined: set[str] = set()  # the ids whose change in the file gave way to an edit in the studio
        self._row, self._digests, self._earlier_chapters = row, digests, earlier.chapters
        self._default_chapter = options.chapter or PurePath(name).name.partition(".")[0].replace("_", " ")
        self._language = draft.language
        self._titles = {chapter.id: folded(chapter.title) for chapter in draft.chapters}
        self._given: dict[str, str] = {}  # each question's id in the course, by its name in the file
        self._drafts = {question.id: question for question in draft.questions}
        self._earlier, self._absent = dict(earlier.questions), set(earlier.absent)
        self._exported: dict[str, Question] = {}
        # A retired question's id stays taken, or a stranger would inherit its answers.
        self._ids = FreshIds(row.versions.values_list("question", flat=True).distinct() if row else ())

    def recall_export(self, in_file: Mapping[str, Question]) -> None:
        """For the questions that no earlier file explains, an export shows what the studio has changed since."""
        drafts = [self._drafts[id] for id in in_file if id in self._drafts]
        if self._row and any(each.id not in self._earlier for each in drafts):
            self._exported = exported_before_edits(
                self._row, drafts, lambda old: self._laid_over(old, in_file[old.id]) == old, is_folder=False
            )

    def change(self, found: Found, id: str | None) -> QuestionChange:
        change = self._change(found, id)
        self._given[found.question.id] = change.question.id
        after = change.question.after
        if after and after == found.question.after and (before := self._given.get(after)):
            return replace(change, question=replace(change.question, after=before))
        return change

    def _change(self, found: Found, id: str | None) -> QuestionChange:
        if id in self._drafts:
            return self._update(found, self._drafts[id])
        now = found.question
        chapter, name = self._chapter(now), one_line(now.id, LONGEST_ID)
        fresh = id or (self._ids.named(name) if name else self._ids.numbered(chapter))
        question = replace(now, id=fresh, chapter=chapter, notions=self._notions(now))
        return QuestionChange(
            "retired" if id and id not in self._absent else "new", question, found.where, notes=found.notes
        )

    def _update(self, found: Found, draft: Question) -> QuestionChange:
        now, was = self.places.with_notion_ids(found.question), self._earlier.get(draft.id)
        was = was and self.places.with_notion_ids(was)
        if not was and (exported := self._exported.get(draft.id)):
            sides = exported, self._laid_over(exported, now)
            question, clashes = _corrected(draft, *sides, self._language, self._digests)
        else:
            question, clashes = _corrected(draft, was, now, self._language, self._digests)
        is_moved = bool(was and now.chapter and folded(now.chapter) != folded(was.chapter))
        if was and is_moved and self._earlier_chapters.get(folded(was.chapter), draft.chapter) != draft.chapter:
            clashes += ["chapter"] * (folded(now.chapter) != self._titles.get(draft.chapter))
        if not was and question != draft:
            clashes = list(dict.fromkeys(clashes + self._undone_edits(draft, question, now)))
        if clashes and keeps_the_edit(draft, question):
            self.declined.add(draft.id)
            question, is_moved = draft, False
        if question.notions != draft.notions:
            question = replace(question, notions=self._notions(now))
        if is_moved:
            question = replace(question, chapter=self._chapter(now))
        elif now.chapter or was:
            self.places.by_category.setdefault(folded(now.chapter), draft.chapter)
        if question == draft:
            return QuestionChange("same", draft, found.where)
        notes = (f"This replaces a change to its {part} that was made in the studio." for part in clashes)
        return QuestionChange("changed", question, found.where, draft, (*notes, *found.notes))

    def _undone_edits(self, draft: Question, question: Question, now: Question) -> list[str]:
        """The parts that a file of unknown age, such as an export, would put back as an earlier version had them."""
        undone: set[str] = set()
        for old in versions_of(self._row, draft.id) if self._row else ():
            from_old = differences(old, self._laid_over(old, now))
            undone |= set(differences(old, draft)) - set(from_old)
        return [part for part in differences(draft, question) if part in undone]

    def _laid_over(self, old: Question, now: Question) -> Question:
        """What the file would make of an earlier version."""
        return _corrected(old, None, self.places.with_notion_ids(now), self._language, self._digests)[0]

    def _chapter(self, question: Question) -> str:
        return self.places.chapter(question.chapter, self._default_chapter)

    def _notions(self, question: Question) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(self.places.notion, question.notions)))
