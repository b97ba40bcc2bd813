"""A generated course of any size, and models for it."""

import random

import numpy as np

from irt.fitting.answers import Answers
from irt.fitting.tracer.stack import fit_stack
from irt.parameters import Models
from notions.course.content import Chapter, Course, Notion, Reading
from notions.course.outline import Outline
from notions.course.question import Choice, Question

GRADE = 10
_GRADES = range(7, 14)


def big_course(chapter_count: int, question_count: int, notion_count: int = 0) -> Course:
    """By default tagged as densely as the course of the notion-graph paper: 244 notions on 1,601 resources."""
    rng = random.Random(0)
    notions = [f"n{number}" for number in range(notion_count or max(12, chapter_count * 244 // 1601))]
    chapters = []
    for number in range(chapter_count):
        here = number * len(notions) // chapter_count
        earlier, around = notions[max(0, here - 40) : here + 2], notions[max(0, here - 4) : here + 5]
        tags = tuple(rng.sample(earlier, min(3, len(earlier)))), tuple(rng.sample(around, 2))
        chapters.append(Chapter(f"c{number}", f"Chapter {number}", _GRADES[number * 7 // chapter_count], *tags))
    return Course(
        "Generated",
        notions=tuple(Notion(id, f"Notion {id}", area=f"Area {number % 4}") for number, id in enumerate(notions)),
        chapters=tuple(chapters),
        questions=tuple(_question(number, chapters[number % chapter_count], rng) for number in range(question_count)),
        readings={chapter.id: Reading(("# Lesson\n\nSome words.",), "# In short\n\nFewer.") for chapter in chapters},
    )


def _question(number: int, chapter: Chapter, rng: random.Random) -> Question:
    x, factor = rng.randint(2, 20), rng.randint(2, 9)
    return Question(
        id=f"q{number}",
        chapter=chapter.id,
        kind="single",
        text=f"Puzzle {number}: a share is $\\frac{{1}}{{{factor}}}$ of $x$, and ${factor}x + 1 = {factor * x + 1}$.",
        choices=tuple(Choice(f"$x = {x + miss}$", correct=not miss) for miss in range(4)),
        explanation="Take 1 from both sides, then divide.",
        difficulty=rng.choice(["easy", "medium", "hard"]),
        notions=(rng.choice(chapter.expected),),
    )


def shaped_formula(seed: int) -> str:
    """An equation of fractions, roots, powers and sums, nested at random."""
    rng = random.Random(seed)

    def term(depth: int) -> str:
        if not depth:
            return rng.choice([*"abckntxyz", r"\pi", str(rng.randint(2, 99))])
        shape = rng.choice([r"\frac{{{}}}{{{}}}", r"\sqrt{{{}}}", "({})^{{{}}}", "{} + {}", "{} - {}"])
        return shape.format(term(depth - 1), term(depth - 1))

    return f"{term(2)} = {term(1)}"


def fitted_models(outline: Outline) -> Models:
    """All three layers, so that the phone does all its work. How good they are does not matter here."""
    rng, guess = np.random.default_rng(0), outline.parameters()
    learner, item = np.repeat(np.arange(600), 200), rng.integers(len(outline.bank), size=120_000)
    grade = np.full(len(item), GRADE)
    correct = rng.random(len(item)) < guess.curves()[item].chance(rng.normal(size=600)[learner])
    answers = Answers(learner, item, correct, 1e9 + 3600.0 * np.arange(len(item)), grade)
    return fit_stack(outline.bank, answers, guess, None, 0, lambda _: None)
