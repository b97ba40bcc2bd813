"""Chapters, tags and notions, as an expert's browser changes them."""

import html
import math
import re
from dataclasses import replace
from urllib.parse import urlencode

import pytest
from django.test import Client

from notions.course.content import Chapter, Notion, Reading
from notions.learner.brief import Purpose
from notions.learner.mastery import mastery
from notions.learner.progress import past_sittings
from notions.learner.records import SittingEnd
from notions.learner.state import Learner
from server.accounts.models import Role, User
from server.courses.drafts import find_course, load_draft, save_draft
from tests import builders
from tests.notions.answered import NOW, answers_in


class Studio:
    def __init__(self, course, role=Role.EXPERT):
        user = User.objects.create(username=role, role=role)
        save_draft("sums", course).experts.add(user)
        self.client = Client()
        self.client.force_login(user)

    def get(self, page, **query):
        return self.client.get(f"/studio/sums/{page}?{urlencode(query, doseq=True)}")

    def post(self, page, form, status=200, **query):
        response = self.client.post(f"/studio/sums/{page}?{urlencode(query, doseq=True)}", form)
        assert response.status_code == status
        return response

    def field(self, page, name, **query):
        return re.search(rf'name="{name}" value="([^"]*)"', self.get(page, **query).text)[1]

    def tag(self, chapter, kind, status=200, **form):
        return self.post("chapter/tags/", {"kind": kind} | form, status, chapter=chapter)

    def options(self, name, **query):
        return re.findall(r'data-name="([^"]*)"', self.get("notions/options/", name=name, **query).text)

    def listed(self, page="", **query):
        return re.findall(r'name="ticked" value="([^"]*)"', self.get(page, **query).text)

    def offers(self, chapter):
        strategies = self.get("chapter/", chapter=chapter).context["preview"].strategies
        return {each.strategy: each for each in strategies}

    @property
    def draft(self):
        return load_draft(find_course("sums"))

    @property
    def chapters(self):
        return {chapter.id: chapter for chapter in self.draft.chapters}


@pytest.fixture
def studio_of(cinq):
    return Studio


@pytest.fixture
def studio(studio_of):
    return studio_of(builders.course(per_chapter=3))


@pytest.mark.parametrize(
    "page",
    ["", "chapter/", "chapter/tags/", "chapter/remove/", "notions/", "notions/options/", "notions/merge/", "notion/"],
)
def test_only_the_courses_own_experts_get_in(studio, page):
    for role, status in (Role.TUTOR, 403), (Role.EXPERT, 404):
        studio.client.force_login(User.objects.create(username=f"other {role}", role=role))
        studio.post(page, {}, status, chapter="adding", notion=["sums", "number"])


def test_options_put_the_nearest_name_first_whatever_the_accents(studio_of):
    titles = ["Solving équations", "Inequations", "Equations of lines", "Équations", "Angles"]
    studio = studio_of(builders.course((), notions=tuple(Notion(f"n{at}", title) for at, title in enumerate(titles))))
    assert studio.options("equa") == ["Équations", "Equations of lines", "Solving équations", "Inequations"]
    assert studio.options("lines equ", creates="") == ["Equations of lines", "lines equ"]
    assert studio.options(" ANGLES ", creates="") == ["Angles"]
    assert studio.options("gles", creates="") == ["gles", "Angles"]


def test_typed_text_means_the_first_option_and_makes_a_notion_only_if_none_fits(studio):
    for typed in "pow", "pow", "duct", "Odd; even <b>":
        page = studio.tag("adding", "expected", name=typed).text
    studio.tag("adding", "expected", name="Prod", create="yes")
    assert studio.chapters["adding"].expected == ("sums", "powers", "duct", "Odd, even <b>", "Prod")
    assert studio.draft.notions[-2].title == "Odd; even <b>"
    assert "even <b>" not in page
    studio.tag("adding", "expected", do="untag", notion="powers")
    assert studio.chapters["adding"] == Chapter(
        "adding", "Adding", 6, ("number",), ("sums", "duct", "Odd, even <b>", "Prod")
    )
    assert studio.draft.readings == builders.course().readings


@pytest.mark.parametrize(
    ("form", "status", "cause"),
    [
        ({"name": " "}, 400, "Type the name"),
        ({"name": "a\0b"}, 400, "null character"),
        ({"name": "z" * 301}, 400, "longer than 300"),
        ({"notion": "gone"}, 409, "merged or removed"),
    ],
)
def test_a_bad_tag_is_refused_with_its_cause(studio, form, status, cause):
    before = studio.draft
    assert cause in studio.tag("adding", "expected", status, **form).text
    assert studio.draft == before


def test_a_refused_tag_leaves_no_new_notion_behind(studio_of):
    studio = studio_of(builders.course((Chapter("full", "Full", 7, (), tuple(f"n{n}" for n in range(200))),), 0))
    assert "already has 200" in studio.tag("full", "expected", 400, name="One more").text
    assert len(studio.draft.notions) == 200


def test_the_preview_shows_each_part_of_a_score(studio):
    # Of five chapters over three grades, three carry "products" and one "powers".
    products, powers = math.log(6 / 4) + 1, math.log(6 / 2) + 1
    match, closeness = products / math.hypot(products, powers), 1 - 0.25 * 1 / 4
    squares, *fillers = studio.offers("times")["deepening"].offers
    assert (squares.chapter.id, squares.reason) == ("squares", "Builds on “Products”, which you have just practised.")
    assert [(each.chapter.id, each.score) for each in fillers] == [("counting", None), ("adding", None)]
    assert (squares.score.match, squares.score.closeness) == pytest.approx((match, closeness))
    assert squares.score.shared == [("Products", pytest.approx(products))]
    assert f"match {match:.2f} × grade {closeness:.2f}" in studio.get("chapter/", chapter="times").text


def test_the_preview_follows_a_tag_and_passes_over_a_chapter_with_only_test_questions(studio_of):
    course = builders.course(per_chapter=1)
    studio = studio_of(
        replace(course, questions=tuple(replace(q, reserved=q.chapter == "squares") for q in course.questions))
    )
    assert studio.offers("times")["revision"].passed_over == []
    studio.tag("times", "prerequisites", notion="powers")
    assert "Powers" in studio.get("chapter/", chapter="times").text
    deepening = studio.offers("times")["deepening"]
    assert [chapter.id for chapter in deepening.passed_over] == ["squares"]
    assert "squares" not in [offer.chapter.id for offer in deepening.offers]


def test_a_course_without_questions_is_previewed_as_if_it_had_them(studio_of):
    studio = studio_of(builders.course(per_chapter=0))
    assert studio.offers("squares")["revision"].offers[0].chapter.id == "doubling"
    assert "No chapter has questions yet" in studio.get("chapter/", chapter="squares").text


def test_chapters_are_found_by_title_notion_grade_and_gap(studio):
    assert studio.listed(q="TABLES") == ["times"]
    assert studio.listed(q="products", grade=7) == ["doubling", "times"]
    assert studio.listed(notion="powers") == ["squares"]
    assert studio.listed(lacks="prerequisites") == ["counting"]


def test_many_chapters_are_tagged_and_untagged_at_once(studio):
    form = {"kind": "prerequisites", "name": "number", "ticked": ["adding", "squares"]}
    assert "of 1 chapter. 1 chapter had it already" in studio.post("", form | {"do": "tag"}).text
    assert studio.chapters["squares"].prerequisites == ("products", "number")
    studio.post("", form | {"do": "untag"})
    assert [id for id, chapter in studio.chapters.items() if "number" in chapter.prerequisites] == ["times"]
    assert "No notion is called “numb”" in studio.post("", form | {"do": "tag", "name": "numb"}, 400).text


def test_all_that_a_search_finds_are_tagged_unless_the_list_has_changed(studio_of):
    studio = studio_of(builders.course(tuple(Chapter(f"c{n}", f"C{n}", 6 + n % 2) for n in range(120)), 0))
    form = {"do": "tag", "kind": "expected", "create": "yes", "everything": studio.field("", "everything", grade=7)}
    studio.post("", form | {"name": "Odd"}, grade=7)
    assert [chapter.expected for chapter in studio.draft.chapters] == [(), ("Odd",)] * 60
    studio.post("", {"do": "add", "title": "Late", "grade": 7}, 302)
    studio.post("", form | {"name": "Other"}, 409, grade=7)
    assert [notion.id for notion in studio.draft.notions] == ["Odd"]


def test_a_chapter_takes_a_free_id_and_the_cycle_of_its_grade(studio_of):
    cycled = tuple(replace(c, cycle="lower" if c.grade < 8 else "upper") for c in builders.CHAPTERS)
    studio = studio_of(builders.course(cycled, 0))
    for title, grade in ("Adding!", 6), ("../?", 12):
        studio.post("", {"do": "add", "title": title, "grade": grade}, 302)
    assert studio.draft.chapters[-2:] == (
        Chapter("adding-2", "Adding!", 6, cycle="lower"),
        Chapter("chapter", "../?", 12, cycle="upper"),
    )
    assert 'value="Kept"' in studio.post("", {"do": "add", "title": "Kept", "grade": 21}, 400).text
    studio.post("", {"do": "grade", "grade": 8, "ticked": ["counting"]})
    assert (studio.chapters["counting"].grade, studio.chapters["counting"].cycle) == (8, "upper")


def test_chapters_move_within_their_grade(studio):
    for form in {"up": "times"}, {"up": "times"}, {"down": "counting"}:
        studio.post("", form)
    assert list(studio.chapters) == ["adding", "counting", "times", "doubling", "squares"]


def test_a_stale_edit_of_a_chapter_keeps_what_was_typed_and_can_be_saved_again(studio):
    form = {
        "grade": 7,
        "place": 1,
        "drawn_place": 2,
        "drawn_from": studio.field("chapter/", "drawn_from", chapter="adding"),
    }
    studio.tag("adding", "expected", notion="powers")
    studio.post("chapter/", form | {"title": "Theirs"}, 302, chapter="adding")
    assert studio.listed(grade=7) == ["adding", "doubling", "times"]
    refused = studio.post("chapter/", form | {"title": "Mine"}, 409, chapter="adding")
    assert 'value="Mine"' in refused.text
    assert studio.chapters["adding"].title == "Theirs"
    studio.post(
        "chapter/", form | {"title": "Mine", "drawn_from": refused.context["drawn_from"]}, 302, chapter="adding"
    )
    assert studio.chapters["adding"] == Chapter("adding", "Mine", 7, ("number",), ("sums", "powers"))


def test_a_removed_chapter_hands_over_its_questions_and_lessons(studio):
    before = studio.draft
    form = {"fate": "move", "drawn_from": studio.field("chapter/remove/", "drawn_from", chapter="adding")}
    for heir in "", "adding":
        studio.post("chapter/remove/", form | {"heir": heir}, 400, chapter="adding")
    studio.post("chapter/remove/", form | {"heir": "squares"}, 302, chapter="adding")
    after = studio.draft
    assert [question.item for question in after.questions] == [question.item for question in before.questions]
    assert [q.notions for q in after.questions_by_chapter()["squares"]] == [("sums",)] * 3 + [()] * 3
    gone, heir = before.readings["adding"], before.readings["squares"]
    assert after.readings["squares"] == Reading((*heir.lessons, *gone.lessons, gone.essential), heir.essential)


def test_questions_are_retired_with_a_chapter_only_if_they_were_shown(studio):
    form = {"fate": "retire", "drawn_from": studio.field("chapter/remove/", "drawn_from", chapter="adding")}
    save_draft("sums", builders.course(per_chapter=4))
    refused = studio.post("chapter/remove/", form, 409, chapter="adding")
    assert "4 questions" in refused.text
    studio.post(
        "chapter/remove/", form | {"drawn_from": refused.context["contents"].fingerprint}, 302, chapter="adding"
    )
    assert (len(studio.draft.questions), find_course("sums").versions.count()) == (16, 20)
    assert "adding" not in studio.chapters


def test_renaming_a_notion_changes_nothing_that_names_it(studio):
    before = studio.draft
    form = {"drawn_from": studio.field("notion/", "drawn_from", notion="sums")}
    taken = studio.post("notion/", form | {"title": "PRODUCTS"}, 400, notion="sums")
    assert "notions/merge/?notion=sums&notion=products" in html.unescape(taken.text)
    studio.post("notion/", form | {"title": "Addition", "area": "Number"}, 302, notion="sums")
    assert 'value="Totals"' in studio.post("notion/", form | {"title": "Totals"}, 409, notion="sums").text
    assert studio.draft == replace(before, notions=(*before.notions[:3], Notion("sums", "Addition", area="Number")))
    studio.post("notions/", {"do": "add", "title": "Sums"})
    assert studio.draft.notions[-1] == Notion("Sums 2", "Sums")


def test_a_merge_keeps_tags_questions_and_a_students_past_whole(studio_of):
    own = builders.question("own", "counting", notions=("sums", "products"))
    mention = builders.question("mention", "counting", explanation="sums")
    course = builders.course(per_chapter=3)
    studio = studio_of(course := replace(course, questions=(*course.questions, own, mention)))
    answers = answers_in(builders.release(course), "adding", True)
    end = SittingEnd(
        id="e",
        course="sums",
        time=NOW,
        sitting=answers[0].sitting,
        purpose=Purpose.PRACTICE,
        notions=("sums",),
        right=3,
        asked=3,
    )
    studio.post("notions/merge/", {"into": "products"}, 302, notion=["sums", "products"])
    merged = studio.draft
    assert [notion.id for notion in merged.notions] == ["number", "powers", "products"]
    assert studio.chapters["doubling"] == Chapter("doubling", "Doubling", 7, ("products",), ("products",))
    assert merged.questions[-2:] == (replace(own, notions=("products",)), mention)
    assert merged.questions[-2].item == own.item
    release = builders.release(merged)
    assert mastery(Learner.new(release, 6).after(answers), ["products"], NOW)["products"].questions == 3
    assert past_sittings([*answers, end])[0].notion(release.outline) == "products"


def test_a_removed_notion_leaves_no_chapter_or_question_naming_it(studio_of):
    studio = studio_of(builders.course(questions=(builders.question("own", notions=("powers",)),)))
    assert "1 question names it" in studio.get("notion/", notion="powers").text
    studio.post("notion/", {"do": "remove"}, 302, notion="powers")
    assert (studio.chapters["squares"].expected, studio.draft.questions[0].notions) == ((), ())


def test_notions_are_grouped_under_one_spelling_and_listed_by_group(studio):
    studio.post("notions/", {"do": "group", "ticked": ["sums"], "area": "Arithmetic", "unit": "Adding up"})
    studio.post("notions/", {"do": "group", "ticked": ["sums", "products"], "area": "Calculation"})
    studio.post("notions/", {"do": "group", "ticked": ["powers"], "area": " calculation"})
    groups = [(notion.unit, notion.area) for notion in studio.draft.notions]
    assert groups == [("", ""), ("", "Calculation"), ("", "Calculation"), ("Adding up", "Calculation")]
    assert studio.listed("notions/") == ["sums", "powers", "products", "number"]
    studio.post("notions/", {"do": "ungroup", "ticked": ["sums"]})
    assert studio.listed("notions/", only="ungrouped") == ["number", "sums"]
