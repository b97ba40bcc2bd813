"""Cycles, prerequisites that nothing teaches, and notions that look alike."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from notions.authoring.gaps import notion_gaps
from notions.authoring.lookalikes import lookalikes
from notions.authoring.loops import loops
from notions.course.content import Chapter, Notion
from notions.language import speaking


def chapter(id, needs="", teaches=""):
    return Chapter(id, id, 7, tuple(needs.split()), tuple(teaches.split()))


def ring(length):
    return [chapter(f"c{n}", f"n{(n + 1) % length}", f"n{n}") for n in range(length)]


def groups(*titles):
    return [[each.title for each in group] for group in lookalikes([Notion(str(n), t) for n, t in enumerate(titles)])]


@pytest.mark.parametrize("length", [2, 3, 7, 3000])
def test_a_cycle_of_any_length_is_found_without_the_chapters_that_only_wait_on_it(length):
    (loop,) = loops([chapter("after", "n0", "later"), *ring(length)])
    assert [(each.id, notion) for each, notion in loop.steps] == [(c.id, c.prerequisites[0]) for c in ring(length)]
    assert loop.others == 0


def test_another_way_in_or_a_notion_taken_further_is_no_cycle():
    assert loops([*ring(3), chapter("way-in", "", "n1")]) == []
    assert loops([chapter("a", "n", "n"), chapter("b", "n", "n")]) == []


@given(st.lists(st.sets(st.integers(0, 6), max_size=2), min_size=7, max_size=7))
def test_every_chapter_that_leads_back_to_itself_is_counted(needs):
    needs = [wanted - {n} for n, wanted in enumerate(needs)]
    reach = needs
    for _ in needs:
        reach = [near.union(*(needs[other] for other in near)) for near in reach]
    found = loops([chapter(str(n), " ".join(map(str, wanted)), str(n)) for n, wanted in enumerate(needs)])
    assert sum(len(loop.steps) + loop.others for loop in found) == sum(n in near for n, near in enumerate(reach))


def test_advice_names_the_tags_that_make_a_cycle_and_the_chapters_that_need_what_nothing_teaches():
    cycle, untaught = notion_gaps([*ring(2), chapter("a", "old"), chapter("b", "old")], [Notion("n1", "Ratio")])
    assert cycle.findings[0].detail == "c0 needs “Ratio” from c1, c1 needs “n0” from c0."
    assert [(each.name, each.id, each.detail) for each in untaught.findings] == [("old", "a", "needed by a, b.")]


def test_advice_is_in_its_readers_language():
    with speaking("fr"):
        (gap,) = notion_gaps([chapter("a", "old")], [])
    assert (gap.title, gap.findings[0].detail) == ("Prérequis que rien n’enseigne", "requis par a.")


@pytest.mark.parametrize(
    "pair",
    [
        ("Fractions", "fraction"),
        ("Équations", "equations"),
        ("Place value", "place-value"),
        ("Number line", "Numberline"),
        ("Area of a circle", "Circle area"),
        ("Inequalities", "Inequality"),
        ("Pythagoras theorem", "Pythagorus theorem"),
        ("Perimeter", "Perimetre"),
        ("Factorising", "Factorizing"),
        ("Parallel lines", "Paralel lines"),
        ("L'aire du disque", "Aire disque"),
        ("6.EE.A.1", "6-ee-a-1"),
    ],
)
def test_two_spellings_of_one_notion_are_paired(pair):
    assert groups(pair[0], "Something else", pair[1]) == [list(pair)]


def test_notions_that_only_look_alike_are_left_apart():
    assert not groups(
        *("6.EE.A.1", "6.EE.A.2", "6.EE.B.1", "1.EE.A.6", "6.EE.A.2.a", "6.EE.A.2.b", "6.EE.A.12", "6.EE.A.1.2"),
        *("A-SSE.A.1", "F-SSE.A.1", "HSA.REI.B", "HSF.REI.B", "Algebra I", "Algebra II", "Algebra III"),
        *("Vitamin", "Vitamin A", "Vitamin C", "Times 2", "Times 3", "Times -3", "x + y", "x < y", "x > y", "?", "!"),
        *("Sine", "Cosine", "Alkanes", "Alkenes", "Ethane", "Methane", "Mitosis", "Meiosis", "Equality", "Inequality"),
        *("Fractions to decimals", "Decimals to fractions", "Microeconomics", "Macroeconomics", "水", "火"),
    )


def test_one_pair_is_found_among_thousands_of_codes():
    codes = [f"{grade}.EE.{letter}.{n}" for grade in range(20) for letter in "ABCDE" for n in range(40)]
    assert groups(*codes, "Ratios", "ratio") == [["Ratios", "ratio"]]
