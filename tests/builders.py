"""Small courses and releases, built in memory or written as folders."""

from pathlib import Path

import numpy as np

from benchmarks.publisher import write_contents
from notions.course.content import Chapter, Course, Notion, Reading
from notions.course.outline import Outline
from notions.course.question import Choice, Question
from notions.course.release import Part, Release, digest_of
from notions.formats.release_writer import write_release

CHAPTERS = (
    Chapter("counting", "Counting", 6, (), ("number",)),
    Chapter("adding", "Adding", 6, ("number",), ("sums",)),
    Chapter("doubling", "Doubling", 7, ("sums",), ("sums", "products")),
    Chapter("times", "Times tables", 7, ("sums", "number"), ("products",)),
    Chapter("squares", "Squares", 8, ("products",), ("powers",)),
)


def question(id, chapter="adding", **fields):
    choices = (Choice("right", correct=True), Choice("wrong"), Choice("worse"), Choice("worst"))
    return Question(
        **{"id": id, "chapter": chapter, "kind": "single", "text": f"Question {id}?", "choices": choices} | fields
    )


def course(chapters=CHAPTERS, per_chapter=12, **fields):
    questions = tuple(
        question(f"{chapter.id}-{n}", chapter.id, difficulty=("easy", "medium", "hard")[n % 3], explanation="Because.")
        for chapter in chapters
        for n in range(per_chapter)
    )
    notions = tuple(Notion(id, id.title()) for id in sorted({n for chapter in chapters for n in chapter.notions}))
    readings = {c.id: Reading((f"# About {c.title}\n\nA lesson.",), f"# {c.title}\n\nIn short.") for c in chapters}
    return Course(
        **{
            "title": "Arithmetic",
            "notions": notions,
            "chapters": chapters,
            "questions": questions,
            "readings": readings,
        }
        | fields
    )


def release(of=None, fitted=None, parts=None):
    """`parts`, if given, is filled with the release's files."""
    of, parts = of or course(), {} if parts is None else parts

    def save(data):
        parts[digest_of(data)] = data
        return Part(digest_of(data), len(data))

    manifest = write_release("sums", 1, write_contents(of, save), Outline.of(of), fitted, save)
    return Release(manifest.digest, parts.__getitem__)


def write_folder(folder: Path, per_chapter=12, chapters=CHAPTERS):
    """The chapters and questions of `course()`, as a person would write them."""
    (folder / "questions").mkdir(parents=True, exist_ok=True)
    (folder / "course.toml").write_text('title = "Arithmetic"\n')
    rows = [f"{c.id},{c.title},{c.grade},{';'.join(c.prerequisites)},{';'.join(c.expected)}\n" for c in chapters]
    (folder / "chapters.csv").write_text("chapter,title,grade,prerequisites,expected\n" + "".join(rows))
    written = course(tuple(chapters), per_chapter)
    for chapter, questions in written.questions_by_chapter().items():
        (folder / "questions" / f"{chapter}.toml").write_text("\n".join(map(_toml, questions)))
        lessons = folder / "lessons" / chapter
        lessons.mkdir(parents=True, exist_ok=True)
        (lessons / "1.md").write_text(written.readings[chapter].lessons[0])
        (lessons / "essential.md").write_text(written.readings[chapter].essential)
    return folder


def _toml(question):
    choices = ", ".join(f'{{ text = "{c.text}", correct = {str(c.correct).lower()} }}' for c in question.choices)
    return (
        f'[[question]]\nid = "{question.id}"\ndifficulty = "{question.difficulty}"\ntext = "{question.text}"\n'
        f'choices = [{choices}]\nexplanation = "{question.explanation}"\n'
    )


def write_answers(path: Path, students, difficulties=(2.0, 0.0, -2.0) * 4):
    """Simulated. The authors' labels run easy, medium, hard, and by default these students find the opposite."""
    rng = np.random.default_rng(students)
    right = rng.random((students, 12)) < 1 / (1 + np.exp(np.array(difficulties) - rng.normal(size=(students, 1))))
    rows = [f"s{students}-{who},adding-{item},{int(each)}\n" for (who, item), each in np.ndenumerate(right)]
    path.write_text("student,item,correct\n" + "".join(rows))
    return path
