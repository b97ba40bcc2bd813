"""A chapter with one question of each kind, and a short one whose question has a picture."""

import io

from PIL import Image

FIVE_KINDS = r"""
[[question]]
id = "kinds-single"
text = 'Which is $\frac{1}{2} + \frac{1}{4}$?'
choices = [{ text = "three quarters", correct = true }, { text = "two sixths", feedback = "Do not add the bottoms." }, { text = "one eighth" }]
explanation = "A half is two quarters."

[[question]]
id = "kinds-multiple"
kind = "multiple"
text = "Which are even?"
choices = [{ text = "two", correct = true }, { text = "four", correct = true }, { text = "five" }]

[[question]]
id = "kinds-numeric"
kind = "numeric"
text = "What is half of 1357?"
answer = 678.5

[[question]]
id = "kinds-short"
kind = "short"
text = "What is a number with two divisors called?"
answer = "indivisible"

[[question]]
id = "kinds-matching"
kind = "matching"
text = "Match each shape with its sides."
pairs = [{ prompt = "triangle", match = "three" }, { prompt = "square", match = "four" }, { prompt = "pentagon", match = "five" }]
"""  # noqa: E501
PICTURED = """
[[question]]
id = "pictured-angle"
kind = "truefalse"
text = "Is this a right angle? ![Two lines that meet](yes-it-is.png)"
answer = true

[[question]]
id = "pictured-plain"
kind = "truefalse"
text = "Is a square a rectangle?"
answer = true
"""
# What to pick or type, by some words of the question.
RIGHT = {
    "Which is": ["three quarters"],
    "Which are even": ["two", "four"],
    "half of": "678.5",
    "two divisors": "Indivisible",
    "Match each": ["three", "four", "five"],
    "right angle": ["True"],
    "a rectangle": ["True"],
    "Question ": ["right"],
}


def add_to(folder):
    with (folder / "chapters.csv").open("a") as chapters:
        chapters.write("kinds,Every kind,7,sums,products\npictured,Pictures,7,sums,powers\n")
    (folder / "questions" / "kinds.toml").write_text(FIVE_KINDS)
    (folder / "questions" / "pictured.toml").write_text(PICTURED)
    (folder / "media").mkdir(exist_ok=True)
    Image.new("RGB", (40, 40), "navy").save(picture := io.BytesIO(), "PNG")
    (folder / "media" / "yes-it-is.png").write_bytes(picture.getvalue())


def right_for(words):
    return next(answer for question, answer in RIGHT.items() if question in words)


def add_typed_to(folder):
    """A chapter of one question, whose answer must be factorised."""
    with (folder / "chapters.csv").open("a") as chapters:
        chapters.write("typed,Factorising,7,sums,products\n")
    (folder / "questions" / "typed.toml").write_text(
        "[[question]]\nid = 'typed-1'\nkind = 'expression'\ntext = 'Factorise $2x^2 - 8$.'\n"
        "answer = '2(x+2)(x-2)'\nform = 'factorised'\n"
    )
