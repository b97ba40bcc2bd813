from pathlib import Path

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from notions.authoring.tag_suggestions import Suggester
from notions.authoring.text_similarity import TextIndex
from notions.course.content import Chapter, Course, Notion

TAGGED = (
    Chapter("shares", "Sharing a cake", 6, (), ("halves",)),
    Chapter("angles", "Measuring angles", 6, ("rulers",), ("degrees",)),
    Chapter("adding", "Adding fractions", 7, ("halves",), ("denominators",)),
    Chapter("limits", "Limits of fractions", 12, ("series",), ("limits",)),
    Chapter("series", "Series", 11, (), ("series",)),
)


def suggested(chapter, others=TAGGED, notions=()):
    chapters = (*others, chapter)
    wording = TextIndex({each.id: each.title for each in chapters})
    found = Suggester(Course("", notions=notions, chapters=chapters), wording).suggest(chapter)
    return {(each.kind, each.notion): each.reason for each in found}


def test_a_chapter_is_offered_the_tags_of_one_worded_like_it_but_nothing_taught_only_later():
    found = suggested(Chapter("new", "Dividing a fraction", 8))
    assert set(found) == {("prerequisites", "halves"), ("prerequisites", "denominators")}
    assert found["prerequisites", "halves"] == (
        "“Adding fractions” (grade 7) needs it, and its text is like this chapter’s (fraction)."
    )


def test_a_shared_tag_makes_chapters_alike_and_is_not_offered_again():
    found = suggested(Chapter("new", "Turns", 7, ("degrees",)))
    assert list(found) == [("prerequisites", "rulers")]
    assert "shares the notion “degrees”" in found["prerequisites", "rulers"]


def test_the_first_chapter_of_a_course_is_offered_the_notion_that_its_title_names():
    notions = Notion("prime", "Prime numbers"), Notion("odd", "Odd and even numbers")
    assert list(suggested(Chapter("new", "Finding prime numbers", 6), (), notions)) == [("expected", "prime")]


def test_likeness_is_the_cosine_of_tf_idf_vectors():
    texts = {"a": "wolf bear lynx", "b": "wolf lynx deer hare", "c": "bear deer", "d": "wolf mole"}
    peer = TfidfVectorizer().fit(texts.values())
    peer.idf_ -= 1
    vectors = peer.transform(texts.values()).toarray()
    assert TextIndex(texts).likeness("a") == pytest.approx(dict(zip("bcd", vectors[1:] @ vectors[0], strict=True)))


@pytest.mark.parametrize(
    "texts",
    [
        ("Équations du second degré", "Une équation", "Les angles"),
        ("二次方程式", "方程式の解", "三角形"),
        ("समीकरण हल", "रैखिक समीकरण", "त्रिभुज"),
        (r"Halves $\frac12$", "Halves", r"Angles $\frac13$"),
    ],
)
def test_words_count_in_any_script_and_maths_does_not(texts):
    assert list(TextIndex(dict(zip("abc", texts, strict=True))).likeness("a")) == ["b"]


def test_the_benchmark_shows_a_ranker_nothing_of_a_hidden_link_and_tunes_on_other_chapters(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    import suggestions

    def cheat(left, chapter, kind):
        return [notion for each in (*left, chapter) if each.id == chapter.id for notion in each.notions]

    for trial in suggestions.TRIALS:
        assert suggestions.share(suggestions.recovered(cheat, TAGGED, TAGGED, trial)) == 0
    tuning, reported = suggestions.split(TAGGED)
    assert tuning
    assert sorted(each.id for each in tuning + reported) == sorted(each.id for each in TAGGED)
