"""An update from elsewhere keeps local edits."""

from dataclasses import replace

import pytest

from notions.course.content import Chapter, Notion, Reading
from server.courses.three_way import merge
from tests import builders

BASE = builders.course(per_chapter=2)


def edited(course, id, part="questions", **fields):
    return replace(course, **{part: tuple(replace(e, **fields) if e.id == id else e for e in getattr(course, part))})


def added(course, *arguments, **fields):
    return replace(course, questions=(*course.questions, builders.question(*arguments, **fields)))


def retired(course, id):
    return replace(course, questions=tuple(each for each in course.questions if each.id != id))


def without_chapter(course, id):
    return replace(
        course,
        chapters=tuple(each for each in course.chapters if each.id != id),
        questions=tuple(each for each in course.questions if each.chapter != id),
        readings={chapter: reading for chapter, reading in course.readings.items() if chapter != id},
    )


def with_lessons(lessons):
    return replace(BASE, readings=BASE.readings | {"adding": Reading(tuple(lessons))})


def find(things, id):
    return next((each for each in things if each.id == id), None)


def both_ways(base, mine, theirs):
    """What stands by default, what stands if every clash is yielded, and the clashes."""
    kept, clashes = merge(base, mine, theirs)
    yielded, _ = merge(base, mine, theirs, [clash.key for clash in clashes])
    return kept, yielded, [(clash.kind, clash.name) for clash in clashes]


@pytest.mark.parametrize(
    "changed",
    [
        edited(BASE, "adding-0", text="New?"),
        added(BASE, "extra"),
        retired(BASE, "adding-0"),
        without_chapter(BASE, "adding"),
        replace(BASE, chapters=BASE.chapters[::-1], questions=BASE.questions[::-1], licence="CC0"),
        replace(BASE, media={"a.png": b"a"}),
        with_lessons("AB"),
    ],
)
def test_what_one_side_changed_or_both_alike_is_taken_whole(changed):
    assert merge(BASE, BASE, changed) == merge(BASE, changed, BASE) == merge(BASE, changed, changed) == (changed, [])


def test_a_local_tag_and_their_rewording_are_both_kept_with_the_statistics():
    mine = edited(BASE, "adding-0", notions=("powers",), reserved=True)
    merged, clashes = merge(BASE, mine, edited(BASE, "adding-0", text="Better?"))
    question = find(merged.questions, "adding-0")
    assert (question.text, question.notions, question.reserved, clashes) == ("Better?", ("powers",), True, [])
    assert question.item == find(BASE.questions, "adding-0").item


def test_of_two_wordings_the_local_one_stands_unless_it_is_yielded():
    mine, theirs = edited(BASE, "adding-0", text="Mine?"), edited(BASE, "adding-0", text="Theirs?")
    assert both_ways(BASE, mine, theirs) == (mine, theirs, [("question", "adding-0")])


def test_an_edit_clashes_with_a_retirement_on_either_side():
    reworded, gone = edited(BASE, "adding-0", text="New?"), retired(BASE, "adding-0")
    assert both_ways(BASE, reworded, gone) == (reworded, gone, [("question", "adding-0")])
    assert both_ways(BASE, gone, reworded) == (gone, reworded, [("question", "adding-0")])


def test_removing_a_chapter_clashes_with_work_in_it_and_the_winner_is_whole():
    worked, gone = added(BASE, "extra", "squares"), without_chapter(BASE, "squares")
    assert both_ways(BASE, worked, gone) == (worked, gone, [("chapter", "squares")])
    assert both_ways(BASE, gone, worked) == (gone, worked, [("chapter", "squares")])


def test_tags_that_either_side_added_or_removed_are_added_or_removed():
    mine = edited(BASE, "times", "chapters", prerequisites=("sums", "number", "powers"))
    theirs = edited(BASE, "times", "chapters", prerequisites=("sums",), grade=8)
    merged, clashes = merge(BASE, mine, theirs)
    assert (find(merged.chapters, "times"), clashes) == (
        Chapter("times", "Times tables", 8, ("sums", "powers"), ("products",)),
        [],
    )


@pytest.mark.parametrize(
    ("mine", "theirs", "kept", "yielded"),
    [
        ("ABX", "aBZ", "aBXZ", None),
        ("XAB", "aB", "XaB", None),
        ("B", "Ab", "b", None),
        ("XB", "YZ", "XZ", "YZ"),
    ],
)
def test_lessons_are_merged_one_by_one(mine, theirs, kept, yielded):
    by_default, if_yielded, clashes = both_ways(with_lessons("AB"), with_lessons(mine), with_lessons(theirs))
    assert (by_default, if_yielded) == (with_lessons(kept), with_lessons(yielded or kept))
    assert clashes == ([("lessons", "adding")] if yielded else [])


def test_a_notion_and_an_image_that_they_removed_stay_while_they_are_used_here():
    base = replace(
        BASE, notions=(*BASE.notions, Notion("a", "A"), Notion("b", "B")), media={"a.png": b"a", "b.png": b"b"}
    )
    merged, _ = merge(base, added(base, "extra", text="![A](a.png)", notions=("a",)), BASE)
    assert (merged.notions, merged.media) == ((*BASE.notions, Notion("a", "A")), {"a.png": b"a"})
