"""The order of suggestions, the summary card, and the words for each."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from irt.strategy import Strategy
from irt.tracer import DAY
from notions.advice.advising import advise_supposed
from notions.advice.ordering import novelty, similar, suggest_essential
from notions.advice.reasons import reason
from notions.advice.suggestions import Suggestion, Why
from notions.course.content import Chapter
from notions.course.graph import NotionGraph
from notions.learner.past import Past
from notions.learner.records import SittingEnd
from tests.builders import CHAPTERS

NOW = 1.8e9
STRANGERS = [Chapter(id, id, 6 + n, (), (id,)) for n, id in enumerate("abcde")]
ALIKE = [Chapter(id, id, 6, (), ("n",)) for id in "abcde"]


def studied(chapter, strategy=Strategy.CONTINUATION):
    end = SittingEnd(id="e", course="c", time=NOW, sitting="s", chapter=chapter, right=1, asked=5, strategy=strategy)
    return Past({chapter: end})


def offered(table, source, strategy=Strategy.DEEPENING, playable="abcde", look_ahead=None):
    graph = NotionGraph(table, look_ahead)
    suggestions = advise_supposed(graph, playable, graph.chapters[source], strategy).suggestions
    return [(suggestion.chapter.id, suggestion.why) for suggestion in suggestions]


def test_the_markdown_is_mild_and_fades():
    kept = [novelty("a", studied("a"), NOW + days * DAY) for days in (-400, 0, 7, 365)]
    assert kept == pytest.approx([0.7, 0.7, 0.85, 1])
    assert novelty("a", Past(suggested={"a": NOW}), NOW) == pytest.approx(0.9)
    assert novelty("b", studied("a"), NOW) == 1


def test_a_chapter_just_studied_gives_way_to_its_equals():
    for past, order in (Past(), "bcde"), (studied("b"), "cdeb"):
        ranked = similar(NotionGraph(ALIKE), ALIKE[0], Strategy.DEEPENING, past, NOW)
        assert "".join(each.chapter.id for each in ranked) == order


def test_fillers_are_labelled_and_come_in_the_teachers_order():
    assert offered(STRANGERS, "c") == [("d", Why.NEXT), ("b", Why.EARLIER), ("a", Why.EARLIER)]
    assert offered(STRANGERS, "e", Strategy.REVISION) == [("e", Why.READ_AGAIN), ("d", Why.EARLIER), ("c", Why.EARLIER)]


def test_fillers_keep_to_the_look_ahead_while_they_can():
    assert [id for id, _ in offered(STRANGERS, "c", look_ahead=0)] == ["b", "a", "d"]


@given(st.sampled_from("abcde"), st.sampled_from(Strategy), st.sampled_from([None, 0, 1]), st.booleans())
def test_the_list_is_never_short(source, strategy, look_ahead, alike):
    suggestions = offered(ALIKE if alike else STRANGERS, source, strategy, look_ahead=look_ahead)
    assert len(dict(suggestions)) == 3


def test_a_chapter_with_no_quiz_is_not_offered():
    assert offered(ALIKE, "a", playable="ae") == [("e", Why.SHARED_NOTIONS), ("a", Why.KEEP_FRESH)]


@pytest.mark.parametrize(
    ("grade", "cards", "expected"),
    [
        (6, "counting adding doubling times", "adding"),
        (7, "counting adding doubling times", "times"),
        (7, "adding doubling", "doubling"),
        (8, "counting adding squares", "adding"),
        (6, "", None),
    ],
)
def test_the_essential_is_the_most_similar_of_the_students_own_grade(grade, cards, expected):
    essential = suggest_essential(NotionGraph(CHAPTERS), CHAPTERS[1], grade, cards.split())
    assert (essential and essential.chapter.id) == expected


def test_every_suggestion_has_a_reason_in_words():
    reasons = {
        why: reason(Suggestion(CHAPTERS[2], why, ("sums",), CHAPTERS[3]), CHAPTERS[1], {"sums": "Adding {up}"})
        for why in Why
    }
    assert len(set(reasons.values())) == len(Why)
    assert "Adding {up}" in reasons[Why.SHARED_NOTIONS]
