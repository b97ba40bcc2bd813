"""What a student reads in a browser between sittings."""

import html
import io
import re
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.test import Client
from PIL import Image

from mobile_app.pages.rendering import in_language
from mobile_app.screens.commands import ChooseGrade, DeclinePlacement, StartQuiz, StartTest
from notions.language import _, speaking
from notions.learner.assignment import Kind
from notions.learner.records import new_id
from server.accounts.models import User
from server.accounts.reset_codes import issue_code
from server.assignments.setting import Terms, withdraw
from server.classes.models import SchoolClass
from server.classes.signing_up import renew_code
from server.courses.models import Course
from server.insights.outcomes.progress import progress_of
from server.sittings.models import Opening
from server.traces.learners import live
from server.web.templatetags.words import say
from tests.assigning import set_assignment
from tests.server.student_pages import HOME, Page, do, plain

FRENCH = {"Accept-Language": "de, fr-CA;q=0.8, en;q=0.5"}
CLOSED_IN_A_TEST = [
    "plan/",
    "map/",
    "neighbours/?chapter=adding",
    "area/",
    "result/?sitting=first",
    "chapters/",
    "chapter/?chapter=adding",
    "lesson/?chapter=adding&lesson=1",
    "practice/?notion=sums",
    "progress/",
    "past/",
    "answers/?sitting=first",
    "tasks/",
]


def words(response):
    return plain(response.text)


def signed_in(username):
    client = Client()
    client.force_login(User.objects.get(username=username))
    return client


@pytest.fixture
def ada(sums):
    return signed_in("ada")


@pytest.fixture
def read(ada):
    return lambda page="": words(ada.get(HOME + page, follow=True))


@pytest.fixture
def set_work(sums):
    def set_work(kind, title, course=sums, **terms):
        terms = {"chapters": ["adding"], "classes": list(course.classes.all()), "opens": time.time() - 60} | terms
        return set_assignment(course, kind, Terms(title=title, **terms))

    return set_work


@pytest.fixture
def republish(cinq, folder):
    def republish(course="sums"):
        cinq("import", folder, "--course", course)
        cinq("publish", course)

    return republish


def end(**fields):
    return {"kind": "sitting_end", "id": new_id(), "course": "sums", "time": time.time(), "sitting": "first"} | fields


def test_a_newcomer_is_led_to_a_placement_and_may_decline_it(ada, read):
    assert "Find my level" in words(ada.get("/", follow=True))
    page = words(do(ada, DeclinePlacement()))
    assert "Find my level" not in page
    assert "Up next Doubling" in page
    assert Page(ada, ada.get(HOME)).onward().address == f"{HOME}chapter/?chapter=doubling"
    assert "Go to my first quiz" in read("progress/")


def test_a_test_leads_set_chapters_and_other_courses_work_follows(cinq, read, set_work, republish, edit):
    edit("course.toml", "Arithmetic", "Geometry")
    republish("shapes")
    cinq("add-class", "7A", "--grade", 7, "--course", "shapes")
    set_work(Kind.CHAPTERS, "Homework")
    set_work(Kind.CHAPTERS, "Angles", Course.objects.get(slug="shapes"))
    assert re.search("From my teacher Homework 1 chapter .*Go to “Adding”", read())
    test = set_work(Kind.TEST, "Friday <test>", minutes=10)
    assert re.search("Your test Friday <test> .*Homework .*Angles Geometry .*Open the test", read())
    assert re.search("10 questions in all Adding Timer: 10 min .*Start the test", read(f"task/?assignment={test.id}"))
    withdraw(test)
    assert "taken this back" in read(f"task/?assignment={test.id}")


def test_a_visit_is_news_of_a_student_unless_a_phone_may_hold_their_work(cinq, read, set_work, sums, phone_of):
    cinq("add-user", "ben", "--class", "7A")
    test = set_work(Kind.TEST, "Friday")
    phone_of("ben")
    read()
    signed_in("ben").get(HOME)
    states = {each.username: each.state.label for each in progress_of(test, sums.classes.get(), None, test.opens)}
    assert states == {"ada": "Not started", "ben": "Not heard from"}


def test_a_test_to_come_cannot_be_started_and_a_finished_chapter_is_ticked(ada, read, set_work, phone):
    test, homework = set_work(Kind.TEST, "Later", opens=time.time() + 9999), set_work(Kind.CHAPTERS, "Homework")
    assert "disabled>Start the test" in ada.get(f"{HOME}task/?assignment={test.id}").text
    assert do(ada, StartTest(test.id)).status_code == 400
    phone.sync(end(chapter="adding", right=4, asked=5))
    assert "Adding 4 of 5 right" in read(f"task/?assignment={homework.id}")
    assert re.search("Coming up Later .*Earlier Homework Handed in", read("tasks/"))


def test_an_open_quiz_and_a_faded_notion_are_offered(ada, read, phone, answer):
    User.objects.update(created="2020-01-01T00:00Z")
    phone.sync(answer(time=time.time() - 60 * 86_400))
    assert "Review 1 notion sums" in read()
    do(ada, StartQuiz("chapter", "times"))
    assert "Your quiz is waiting" in read()
    assert "Finish my quiz" in read("chapter/?chapter=times")
    phone.sync(end(chapter="adding", right=5, asked=5, strategy="deepening"))
    assert "Start a harder quiz" in read("chapter/?chapter=adding")


def test_a_student_in_no_class_chooses_a_grade_that_the_course_has(cinq, sums):
    Course.objects.update(open=True)
    cinq("add-user", "ben")
    ben = signed_in("ben")
    assert "Which grade" in words(do(ben, ChooseGrade(99)))
    do(ben, ChooseGrade(8))
    assert "Squares" in words(ben.get(f"{HOME}chapters/"))


def test_chapters_are_found_by_grade_and_by_notion(read):
    assert "Doubling Ready Times tables Ready" in read("chapters/?grade=x")
    assert "1 chapter found Squares Grade 8" in read("chapters/?q=POWERS")
    assert "Nothing found" in read("chapters/?q=%00")


@pytest.mark.parametrize("bad", ["", "%00", "-1", "9" * 5000])
def test_an_address_that_names_nothing_is_not_found(ada, bad):
    pages = ["chapter/?chapter=", "lesson/?chapter=adding&lesson=", "practice/?notion=", "task/?assignment="]
    for page in [*pages, "answers/?sitting=", "picture/?part="]:
        assert ada.get(HOME + page + bad, follow=True).status_code == 404, page


def test_a_reading_reaches_the_phone_once_however_often_it_is_reloaded(read, phone):
    for lesson in 1, 1, 0, 1:
        assert ("A lesson." if lesson else "In short.") in read(f"lesson/?chapter=adding&lesson={lesson}")
    records = phone.sync()["records"]
    assert [(r["kind"], r["chapter"], r["lesson"]) for r in records] == [("lesson_read", "adding", n) for n in (1, 0)]


def test_a_phones_quiz_is_shown_with_its_answers_and_to_nobody_else(cinq, read, phone, answer):
    given = [answer("adding-0", time=time.time()), answer("adding-1", "worse", position=1, time=time.time())]
    phone.sync(*given, end(chapter="adding", right=1, asked=2))
    assert re.search("Adding .* 1 of 2 right", read("past/"))
    page = read("answers/?sitting=first")
    assert re.search("You got this right Question adding-0.*You missed this Question adding-1.*worse Your answer", page)
    assert "Learning: 1" in read("progress/")
    assert re.search("sums Learning · [0-9]+% · 2 answered", read("area/"))
    cinq("add-user", "ben", "--class", "7A")
    assert signed_in("ben").get(f"{HOME}answers/?sitting=first").status_code == 404


def test_a_question_reserved_since_and_its_picture_are_not_shown(ada, read, phone, answer, folder, edit, republish):
    phone.sync(answer("adding-0"))
    (folder / "media").mkdir()
    for colour in "red", "blue":
        Image.new("RGB", (8, 8), colour).save(folder / "media" / f"{colour}.png")
    edit("questions/adding.toml", 'text = "Question adding-0?"', 'reserved = true\ntext = "Secret ![a](red.png)"')
    edit("lessons/adding/1.md", "A lesson.", "![sky](blue.png)")
    republish()
    page = read("answers/?sitting=first")
    assert "Secret" not in page
    assert "taken out of the course" in page
    address = re.search('<img src="(.*?)"', ada.get(f"{HOME}lesson/?chapter=adding&lesson=1").content.decode())[1]
    assert Image.open(io.BytesIO(ada.get(html.unescape(address)).content)).size == (8, 8)
    assert ada.get(f"{html.unescape(address)}&part=red.png").status_code == 404


@pytest.mark.parametrize("where", ["phone", "browser"])
def test_an_open_test_closes_every_page_that_could_give_a_verdict_away(ada, read, phone, answer, set_work, where):
    quiz = Page(ada, do(ada, StartQuiz("chapter", "adding"))).address
    test = set_work(Kind.TEST, "Friday")
    if where == "phone":
        phone.sync(answer(purpose="test", assignment=test.id))
        assert "Start again here" in read(f"task/?assignment={test.id}")
    else:
        do(ada, StartTest(test.id))
    assert "The rest of the course is back" in read()
    for address in [*(HOME + page for page in CLOSED_IN_A_TEST), quiz]:
        assert ada.get(address).status_code in (302, 303), address
    do(ada, StartQuiz("practice", notions=("sums",)))
    assert not Opening.objects.filter(brief__contains="practice").exists()


def test_a_sitting_that_was_never_finished_stays_shut_once_the_test_is_withdrawn(ada, read, phone, answer, set_work):
    test = set_work(Kind.TEST, "Friday")
    phone.sync(answer(purpose="test", assignment=test.id))
    withdraw(test)
    assert "My past quizzes Your test Not finished" in read("past/")
    assert ada.get(f"{HOME}answers/?sitting=first").status_code == 404


def test_a_finished_test_shows_its_marks(read, phone, answer, set_work):
    test = set_work(Kind.TEST, "Friday")
    of_test = {"purpose": "test", "assignment": test.id, "time": time.time()}
    phone.sync(answer(pick="wrong", **of_test), end(right=0, asked=10, unanswered=9, title="Friday", **of_test))
    page = read(f"task/?assignment={test.id}")
    assert re.search("Friday .*Handed in 0 of 10 right.*9 questions were not reached.*See my answers.*Study next", page)
    assert "adding-0" in read("answers/?sitting=first")


def test_the_browsers_language_is_spoken_until_another_is_chosen(ada, cinq):
    page = ada.get(HOME, headers=FRENCH)
    assert '<html lang="fr">' in page.content.decode()
    assert "Chapitres" in words(page)
    assert "Cette page" in words(ada.get("/play/gone/", headers=FRENCH))
    assert ada.post("/language/", {"language": "en", "next": HOME})["Location"] == HOME
    assert "Chapters" in words(ada.get(HOME, headers=FRENCH))
    assert ada.post("/language/", {"language": "xx", "next": "//elsewhere.example/"})["Location"] == "/"
    cinq("add-user", "tom", "--role", "tutor")
    assert "Mon compte" in words(signed_in("tom").get("/account/", headers=FRENCH))


def test_two_threads_speak_two_languages_at_once():
    both = Barrier(2)

    def speak(code):
        with speaking(code):
            both.wait()
            said = _("Chapters")
            both.wait()
            return said

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(speak, ["fr", "en"])) == ["Chapitres", "Chapters"]


def test_signing_in_joining_and_resetting_are_in_french_too(sums):
    client, password = Client(headers=FRENCH), dict.fromkeys(["new_password", "again"], "tall green ladder")
    assert "Me connecter" in words(client.post("/sign-in/", {"username": "ada", "password": "guess"}))
    assert "Ce champ est obligatoire" in words(client.post("/join/class/"))
    form = {"class_code": "guess", "name": "Zoé", "username": "zoe"} | password
    assert "Aucune classe" in words(client.post("/join/class/", form))
    code = issue_code(User.objects.get(username="ada"))
    reset = client.post("/account/reset-code/", {"username": "ada", "reset_code": code} | password, follow=True)
    assert "Ton mot de passe est changé" in words(reset)


def test_a_student_with_no_course_joins_a_class_by_its_code(cinq, sums):
    cinq("add-user", "ben")
    ben = signed_in("ben")
    assert "You have no course yet" in words(ben.get("/play/"))
    assert ben.post("/play/-/join-class/", {"class_code": "guess"}).status_code == 400
    assert "Arithmetic" in words(
        ben.post("/play/-/join-class/", {"class_code": renew_code(SchoolClass.objects.get())}, follow=True)
    )


def test_a_courses_direction_follows_its_script_and_its_words_stay_text():
    directions = {"ar": "rtl", "he-IL": "rtl", "az-Arab": "rtl", "ks-Deva": "ltr", "fr": "ltr"}
    assert {tag: in_language(tag)[-4:-1] for tag in directions} == directions
    assert say("Grade {grade}", grade="<b>{x}") == "Grade &lt;b&gt;{x}"


def test_past_quizzes_are_listed_whole_and_latest_first_across_pages(ada, phone, answer):
    hours = [*range(0, 60, 2), *range(1, 60, 2)]  # not in the order in which they were taken
    for position, pick in enumerate(["right", "wrong"]):
        quizzes = [{"sitting": f"s{hour}", "time": 1.7e9 + 3600 * hour + position} for hour in hours]
        phone.sync(*(answer(f"adding-{position}", pick, position=position, **each) for each in quizzes))
    phone.sync(answer(sitting="imported", response=None, time=1.7e9 + 1e6))
    pages = [ada.get(f"{HOME}past/?page={page}").text for page in (1, 2, 3)]
    assert re.findall(r'answers/\?sitting=(\w+)"', "".join(pages)) == [f"s{hour}" for hour in range(59, -1, -1)]
    assert [plain(page).count("1 of 2 right") for page in pages] == [20, 20, 20]


def test_quizzes_that_were_left_can_each_be_finished(ada, read):
    for chapter in "doubling", "times":
        Page(ada, do(ada, StartQuiz("chapter", chapter))).answer(["right"])
    for chapter in "Doubling", "Times tables":
        page = Page(ada, ada.get(HOME)).press(chapter)
        assert "Question 2 of 5" in page.words
        for _question in range(4):
            page = page.answer(["right"]).onward()
        assert f"5 of 5 right · {chapter}" in page.words
    assert "Finish my quiz" not in read()


def test_a_tutor_does_not_see_a_skipped_quiz_as_work_done(ada, set_work, sums):
    homework, page = set_work(Kind.CHAPTERS, "Homework"), Page(ada, do(ada, StartQuiz("chapter", "adding")))
    for _question in range(5):
        page = page.press(">Skip<").onward()
    assert "0 of 5 right" in page.words
    (own,) = progress_of(homework, sums.classes.get(), live(sums), time.time())
    assert own.state.label == "Not heard from"
