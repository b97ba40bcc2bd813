"""A course with a question of each shape, as its author wrote it."""

from pathlib import Path

from notions.course.content import Course
from notions.formats.folder.reader import read_course

QUESTIONS = r"""
[[passage]]
id = "taxi"
text = "A taxi costs 4 euros, and 2 more for each kilometre."

[[question]]
id = "gaps"
kind = "gaps"
text = 'A triangle with [[1]] equal sides is [[2]], and each of its angles is $[[3]]^\circ$.'
gaps = [
  { choices = [{ text = "two", feedback = "Isosceles." }, { text = "three", correct = true }, { text = "no" }] },
  { answer = "equilateral" },
  { answer = 60 },
]

[[question]]
id = "ordering"
kind = "ordering"
text = "Put these from the smallest to the largest."
items = ['$\frac{1}{4}$', "0.3", "45%", "a half"]

[[question]]
id = "card"
kind = "card"
text = "What is a prime number?"
back = "One with exactly two factors."

[[question]]
id = "taxi-a"
passage = "taxi"
kind = "numeric"
text = "What do 6 km cost?"
answer = 16

[[question]]
id = "taxi-b"
passage = "taxi"
after = "taxi-a"
text = "Two friends share that fare. What does each pay?"
choices = [{ text = "8 euros", correct = true }, { text = "12 euros" }]
"""


def publish(school):
    """As a chapter of the school's course."""
    with (school.course_folder / "chapters.csv").open("a") as chapters:
        chapters.write("shapes,Shapes,7,,products\n")
    (school.course_folder / "questions" / "shapes.toml").write_text(QUESTIONS)
    school.cinq("import", school.course_folder, "--course", "sums")
    school.cinq("publish", "sums")


def course(folder: Path, questions: str = QUESTIONS) -> Course:
    (folder / "questions").mkdir(parents=True, exist_ok=True)
    (folder / "course.toml").write_text('title = "Shapes"')
    (folder / "chapters.csv").write_text("chapter,title,grade,prerequisites,expected\nshapes,Shapes,7,,shape\n")
    (folder / "questions" / "shapes.toml").write_text(questions)
    return read_course(folder)
