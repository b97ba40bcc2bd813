import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from irt.strategy import Strategy
from notions.course.content import Chapter
from notions.course.graph import NotionGraph
from tests.builders import CHAPTERS

TAGS = st.lists(st.sampled_from("abcdefgh"), max_size=4, unique=True).map(tuple)
TABLES = st.lists(st.tuples(st.integers(5, 12), TAGS, TAGS), min_size=1, max_size=12).map(
    lambda rows: [Chapter(f"c{n}", "", *row) for n, row in enumerate(rows)]
)


def ranked(chapters, strategy, look_ahead=None):
    """The scores after the first chapter, best first."""
    return {c.chapter.id: c.score for c in NotionGraph(chapters, look_ahead).rank(chapters[0], Strategy(strategy))}


def twins(*grades):
    return [Chapter(f"g{grade}", "", grade, ("n",), ("n",)) for grade in grades]


def test_weights_are_scikit_learns():
    tfidf = TfidfVectorizer(analyzer=list).fit([chapter.notions for chapter in CHAPTERS])
    assert NotionGraph(CHAPTERS).weights == pytest.approx(
        dict(zip(tfidf.get_feature_names_out(), tfidf.idf_, strict=True))
    )


@given(TABLES.filter(lambda table: table[0].notions), st.sampled_from(Strategy))
def test_scores_are_scikit_learns_cosines_less_the_penalty(table, strategy):
    source, tfidf = table[0], TfidfVectorizer(analyzer=set)
    vectors = tfidf.fit_transform([chapter.prerequisites + chapter.expected for chapter in table])
    query, gaps = {
        "revision": (source.prerequisites, range(-20, 1)),
        "continuation": (source.prerequisites + source.expected, (-1, 0)),
        "deepening": (source.expected, range(20)),
    }[strategy]
    cosines = (vectors @ tfidf.transform([query]).T).toarray().ravel()
    levels = len(range(min(c.grade for c in table), max(c.grade for c in table) + 1))
    expected = {
        chapter.id: cosine * (1 - 0.25 * abs(chapter.grade - source.grade) / (levels + 1))
        for chapter, cosine in zip(table[1:], cosines[1:], strict=True)
        if cosine and chapter.grade - source.grade in gaps
    }
    scores = ranked(table, strategy)
    assert scores == pytest.approx(expected)
    assert list(scores.values()) == pytest.approx(sorted(expected.values(), reverse=True))


@pytest.mark.parametrize(
    ("strategy", "kept"), [("revision", {"1", "3"}), ("continuation", {"1", "3"}), ("deepening", {"2", "3"})]
)
def test_filters_keep_the_chapters_of_the_papers_worked_example(strategy, kept):
    table = [
        Chapter("probability", "", 7, ("fraction", "percentage"), ("probability", "relative frequency")),
        Chapter("1", "", 6, ("division",), ("fraction",)),
        Chapter("2", "", 8, ("fraction", "probability"), ("tree diagram",)),
        Chapter("3", "", 7, ("percentage", "fraction"), ("relative frequency",)),
    ]
    assert ranked(table, strategy).keys() == kept


def test_a_grade_away_costs_three_times_as_much_across_cycles():
    places = [(9, "middle"), (7, "middle"), (11, "high"), (13, "high")]
    table = [Chapter(f"g{grade}", "", grade, ("n",), ("n",), cycle) for grade, cycle in places]
    assert ranked(table, "revision") == pytest.approx({"g7": 1 - 0.25 * 2 / 8})
    assert ranked(table, "deepening") == pytest.approx({"g11": 1 - 0.75 * 2 / 8, "g13": 1 - 0.75 * 4 / 8})


@pytest.mark.parametrize(("limit", "kept"), [(None, ["g7", "g8"]), (1, ["g7"]), (0, [])])
def test_a_course_can_limit_how_far_deepening_looks(limit, kept):
    assert list(ranked(twins(6, 7, 8), "deepening", limit)) == kept


def test_ties_go_to_the_chapter_that_comes_first():
    table = [Chapter(id, "", 6, (), ("n",)) for id in "szma"]
    assert list(ranked(table, "deepening")) == ["z", "m", "a"]
