from dataclasses import replace

import pytest

from irt.parameters import Models
from notions.authoring.gaps import advice
from notions.course.compatibility import FORMAT
from notions.course.content import Chapter
from notions.course.outline import Outline
from notions.course.release import Part, Release, UnusableRelease, digest_of, pack
from tests.builders import course, question, release
from tests.fonts import square_font

COURSE = course(per_chapter=5)
PARTS = {}
RELEASE = release(COURSE, parts=PARTS)


def opened(manifest, *more):
    parts = PARTS | {digest_of(data): data for data in (manifest, *more)}
    return Release(digest_of(manifest), parts.__getitem__)


def test_a_release_gives_back_the_course_and_is_the_same_every_time():
    RELEASE.check()
    assert tuple(map(RELEASE.question, range(25))) == COURSE.questions
    assert RELEASE.text("times").reading == COURSE.readings["times"]
    assert release(course(per_chapter=5)).id == RELEASE.id
    assert RELEASE.digests == PARTS.keys()


def test_a_wording_fix_moves_one_chapter_and_no_parameters():
    edited = release(replace(COURSE, questions=(replace(COURSE.questions[0], text="New?"), *COURSE.questions[1:])))
    moved = {edited.id, edited.manifest.contents.digest, edited.contents.chapters["counting"].digest}
    assert edited.digests - RELEASE.digests == moved


def test_new_parameters_move_no_content():
    refitted = release(COURSE, Models(replace(RELEASE.tuning.parameters, a=(1.5,) * 25, answered=(9,) * 25)))
    assert refitted.digests - RELEASE.digests == {refitted.id, refitted.manifest.tuning.digest}


def test_before_any_answers_parameters_come_from_labels_and_choices():
    items = RELEASE.tracer.items
    assert items.b[:3] - RELEASE.tuning.parameters.grade_mean(6) == pytest.approx([-1, 0, 1])
    assert set(items.c) == {0.25}


@pytest.mark.parametrize("part", range(len(PARTS)))
@pytest.mark.parametrize("damage", ["changed", "missing"])
def test_any_damaged_part_has_the_release_refused_whole(tmp_path, part, damage):
    for n, (digest, data) in enumerate(PARTS.items()):
        if n != part or damage == "changed":
            (tmp_path / digest).write_bytes(data[:-1] if n == part else data)
    with pytest.raises(UnusableRelease, match=damage):
        Release(RELEASE.id, lambda digest: (tmp_path / digest).read_bytes()).check()


def test_a_release_of_a_later_format_asks_for_an_update():
    with pytest.raises(UnusableRelease, match="newer version"):
        opened(pack({"format": FORMAT + 1}))


@pytest.mark.parametrize("manifest", [b"", b"<html>", pack([]), pack({"format": FORMAT}), pack({})[:-4]])
def test_what_is_not_a_manifest_is_refused(manifest):
    with pytest.raises(UnusableRelease, match="damaged"):
        opened(manifest)


@pytest.mark.parametrize(
    "tuning",
    [
        replace(RELEASE.tuning, cut_points={}),
        replace(RELEASE.tuning, parameters=release(course(per_chapter=2)).tuning.parameters),
    ],
)
def test_parts_that_do_not_belong_together_are_refused(tuning):
    data = pack(tuning)
    with pytest.raises(UnusableRelease, match="damaged"):
        opened(pack(replace(RELEASE.manifest, tuning=Part(digest_of(data), len(data)))), data).check()


def test_publishing_names_the_gaps():
    chapters = (Chapter("bare", "", 6), Chapter("short", "", 6, ("sums",)))
    assert advice(Outline.of(replace(course(chapters), questions=(question("q", "short"),)))) == [
        "No questions, so no quiz: bare.",
        "Fewer than five questions, so a short quiz: short.",
        "No notions, so never ranked: bare.",
        "Questions that test no notion, so no mastery: short.",
        "Prerequisites that nothing teaches: Sums.",
    ]


def test_images_are_listed_by_grade_and_a_phone_may_lack_them_but_not_the_font():
    questions = (question("a", "adding", text="![](a.png)"), question("b", "squares", explanation="![](b.png)"))
    media, parts = {"a.png": b"a", "b.png": b"b", "own.ttf": square_font("水")}, {}
    made = release(course(questions=questions, media=media), parts=parts)
    assert made.contents.grade_media == {6: ("a.png",), 7: (), 8: ("b.png",)}
    assert made.part(made.contents.font) == media["own.ttf"]
    parts[digest_of(b"a")] = b"changed"
    made.check()
    with pytest.raises(UnusableRelease):
        made.check(media=True)
    parts[digest_of(media["own.ttf"])] = b"changed"
    with pytest.raises(UnusableRelease):
        made.check()
