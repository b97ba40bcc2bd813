"""A test that is taken only on the server's pages, with questions that no device is sent."""

import gzip
import html
import json
import re
import time
from contextlib import suppress

import pytest
from django.core.files.storage import default_storage
from django.test import Client
from PIL import Image

from mobile_app.device.profile import Account, Profile
from mobile_app.device.shelf import Shelf
from mobile_app.device.store import Store
from mobile_app.device.study import DeviceStudy
from mobile_app.screens.commands import StartTest
from mobile_app.screens.places import ToHome, ToProgress, ToTask
from mobile_app.screens.studying.performing import perform
from mobile_app.screens.studying.routing import landing, screen_at
from notions.course.release import Release
from notions.errors import Refused
from notions.learner.records import Answer, from_plain, new_id
from notions.learner.state import Learner
from server.accounts.models import Role, User
from server.accounts.tokens import issue_token
from server.assignments.models import Assignment
from server.courses.drafts import find_course, load_draft
from server.courses.stored import draft_question
from server.fitting.refitting import every_question
from server.insights.quality.analysis import analyse
from server.insights.reports.renewal import renew_cards
from server.insights.warning.renewal import renew_forecasts
from server.releases.changes import Changes
from server.releases.models import live_release
from server.releases.preparing import prepared
from server.releases.snapshot import snapshot
from server.traces.learners import live, replayed
from server.traces.regrade_orders import order_regrade
from server.traces.regrading import regrade_course
from server.web.tutor.access import address
from tests.blocking import sync
from tests.server.in_process import InProcess
from tests.server.student_pages import HOME, Page, do, plain

SEALED = "".join(
    f'\n[[question]]\nid = "vault-{n}"\nsealed = true\ntext = "Password {n}? ![a dot](dot.png)"\n'
    f'kind = "short"\nanswer = ["swordfish"]\nexplanation = "Marlin."\n'
    for n in range(4)
)


@pytest.fixture
def republish(cinq, folder, sums):
    def republish(*options):
        cinq("import", folder, "--course", "sums")
        return cinq("publish", "sums", *options)

    return republish


@pytest.fixture
def vault(folder, republish):
    (folder / "media").mkdir(exist_ok=True)
    Image.new("RGB", (9, 9), "teal").save(folder / "media" / "dot.png")
    with (folder / "questions" / "adding.toml").open("a") as file:
        file.write(SEALED)
    republish()


@pytest.fixture
def tutor(sums):
    """Call it to open one of the class's pages, or with `fields` to send its form."""
    user, client = User.objects.create(username="tia", role=Role.TUTOR), Client()
    user.classes.set(sums.classes.all())
    client.force_login(user)

    def visit(page, fields=None, **query):
        at = address(sums.classes.get(), page, **query)
        return plain((client.post(at, fields, follow=True) if fields else client.get(at, follow=True)).text)

    return visit


@pytest.fixture
def test(vault, tutor):
    tutor("set_assignment", {"chapters": ["adding"], "length": 4}, kind="sealed")
    return Assignment.objects.get()


@pytest.fixture
def begun(test, client):
    client.force_login(User.objects.get(username="ada"))
    return Page(client, do(client, StartTest(test.pk)))


@pytest.fixture
def taken(begun):
    """Its pages. Three answers are right."""
    pages = [begun]
    for typed in "swordfish", "swordfish", "cod", "swordfish":
        pages.append(pages[-1].answer(typed))
    return pages


def test_no_part_that_a_device_can_fetch_holds_a_sealed_question_even_given_every_digest(vault, sums, phone):
    digests = [name for folder in ("sums", "sums/sealed") for name in default_storage.listdir(folder)[1]]
    fetched = [reply.content for digest in digests if (reply := phone.part("sums", digest)).status_code == 200]
    texts = []
    for part in fetched:
        with suppress(OSError):
            texts.append(gzip.decompress(part).decode())
    assert "Question adding-0?" in "".join(texts)
    assert re.findall("vault|Password|swordfish|Marlin|dot.png", "".join(texts)) == []
    assert not any("vault" in each.item for each in every_question(load_draft(sums), live_release(sums)).listings)


def test_it_asks_only_sealed_questions_and_never_shows_their_keys(taken, client):
    assert sorted(re.search(r"Password (\d)", page.words)[1] for page in taken[:4]) == list("0123")
    picture = html.unescape(re.search(r'src="(/play/[^"]*part=[^"]*)"', taken[0].html)[1])
    assert client.get(picture)["Content-Type"] == "image/png"
    assert "3 of 4 right" in taken[-1].words
    assert re.findall("Study next|The bars|See my answers", taken[-1].words) == []
    answers = client.get(taken[-1].address.replace("result/", "answers/")).text
    assert answers.count("keeps this question secret") == 4
    assert re.findall("swordfish|Marlin", answers + "".join(page.html for page in taken)) == []


def test_a_device_gets_the_marks_with_nothing_to_find_a_key_by_and_agrees_on_mastery(taken, phone, sums, answer):
    phone.sync(answer(time=time.time()))
    reply, row = phone.sync(), live_release(sums)
    hashes = [half for n in range(4) for half in draft_question(sums, f"vault-{n}").version.split(".")]
    assert [each for each in ["swordfish", row.sealed, *hashes] if each in json.dumps(reply)] == []
    records = from_plain(reply["records"])
    assert [each.correct for each in records if isinstance(each, Answer)] == [True, True, False, True, True]
    on_device = Learner.new(Release(row.digest, lambda digest: phone.part("sums", digest).content), 7).after(records)
    on_server = replayed(phone.user.pk, live(sums), 7).learner
    assert (on_device.tries, on_device.days, on_device.past) == (on_server.tries, on_server.days, on_server.past)
    assert len(on_server.tries) == 1


def test_a_folder_that_lacks_a_seal_sends_no_key_unless_told_to(vault, cinq, edit, folder, sums):
    edit("questions/adding.toml", "sealed = true\n", "")
    cinq("import", folder, "--course", "sums")
    assert "such as vault-0" in cinq.refusal("publish", "sums")
    assert "vault-0" not in [question.id for question in live(sums).text("adding").questions]


def test_unsealing_sends_the_key_but_the_old_answers_still_count_nowhere(taken, edit, republish, sums, phone):
    edit("questions/adding.toml", "sealed = true\n", "")
    republish("--unseal")
    assert "vault-0" in [question.id for question in live(sums).text("adding").questions]
    assert replayed(phone.user.pk, live(sums), 7).learner.tries == {}


def test_a_corrected_key_is_published_and_regrades_without_reaching_a_device(taken, cinq, folder, sums, phone):
    old = [draft_question(sums, f"vault-{n}") for n in range(4)]
    file = folder / "questions" / "adding.toml"
    file.write_text(file.read_text().replace('["swordfish"]', '["swordfish", "cod"]'))
    cinq("import", folder, "--course", "sums")
    draft = snapshot(sums)
    changes = Changes(draft, prepared(draft), live_release(sums))
    assert (changes.chapters, changes.course, len(changes.of_chapter("adding").lines)) == (["adding"], [], 4)
    assert cinq("publish", "sums")["new_content"]
    assert not Changes(draft, prepared(draft), live_release(sums))
    for each in old:
        order_regrade(sums, each.id, each.item, draft_question(sums, each.id).item, "expert")
    regrade_course(sums)
    regrades = [each for each in phone.sync()["records"] if each["kind"] == "regrade"]
    assert [(each["correct"], each["version"]) for each in regrades] == [(True, "")] * 4
    assert "4 of 4 right" in taken[-1].reload().words


def test_an_app_that_knows_no_sealed_tests_is_not_offered_one(test, phone):
    reply = phone.sync()
    assert (reply["assignments"], [each["id"] for each in reply["sealed_tests"]]) == ([], [test.pk])


def test_nothing_that_is_synced_counts_as_the_test(begun, test, phone, answer, tutor):
    sitting = re.search(r"sitting=(\w+)", begun.address)[1]
    end = {"kind": "sitting_end", "id": new_id(), "course": "sums", "time": time.time(), "right": 4, "asked": 4}
    forged = [
        answer(assignment=test.pk, purpose="test"),
        answer(sitting=sitting),
        end | {"sitting": "mine", "assignment": test.pk, "purpose": "test"},
        end | {"id": new_id(), "sitting": sitting},
    ]
    verdicts = phone.sync(*forged, answer(), resent=forged)["verdicts"]
    assert [each["status"] for each in verdicts] == [*["refused"] * 4, "stored", *["refused"] * 4]
    assert "Question 1 of 4" in begun.reload().words
    assert "0 of 1 finished" in tutor("assignments")


def test_what_a_device_sends_back_after_a_restore_is_not_refused(taken, phone):
    verdicts = phone.sync(resent=phone.sync()["records"])["verdicts"]
    assert [each["status"] for each in verdicts] == ["already_had"] * 5


def test_the_tutor_gets_levels_a_diagnosis_and_a_sealed_post_test(taken, test, tutor, client):
    assert re.search(r"ada,.*,3,4,.*\d+,\d+,\d+", tutor("progress", assignment=test.pk, csv=1))
    assert re.search(r"sums.*ada", tutor("diagnosis", assignment=test.pk, csv=1), re.IGNORECASE)
    tutor("set_assignment", {"chapters": ["adding"], "length": 3}, follows=test.pk)
    post_test = Assignment.objects.get(follows=test, sealed=True)
    assert "3 questions in all" in plain(client.get(f"{HOME}task/?assignment={post_test.pk}").text)
    page = Page(client, do(client, StartTest(post_test.pk)))
    assert "3 of 3 right" in page.answer("swordfish").answer("swordfish").answer("swordfish").words
    assert "Left out: 3 answers to a question" in tutor("gain", assignment=post_test.pk)


def test_it_cannot_be_set_without_sealed_questions(tutor, request):
    fields = {"chapters": ["times"], "length": 4}
    assert "has no sealed questions, so phones hold every key" in tutor("set_assignment", fields, kind="sealed")
    request.getfixturevalue("vault")
    assert "“Times tables” has no published questions to ask" in tutor("set_assignment", fields, kind="sealed")
    assert not Assignment.objects.exists()


def test_the_tutor_is_told_of_questions_that_phones_had_before(test, tutor, edit, republish):
    assert "went to phones" not in tutor("assignment", assignment=test.pk)
    edit("questions/adding.toml", 'text = "Question adding-0?"', 'sealed = true\ntext = "Reworded?"')
    edit("questions/adding.toml", 'id = "adding-1"', 'id = "renamed"\nsealed = true')
    republish()
    assert "may ask, 2 went to phones before being sealed" in tutor("assignment", assignment=test.pk)


def test_a_test_whose_questions_were_all_unsealed_says_so(test, tutor, folder, republish, client):
    file = folder / "questions" / "adding.toml"
    file.write_text(file.read_text().replace("sealed = true\n", ""))
    republish("--unseal")
    assert "nobody can start it" in tutor("assignment", assignment=test.pk)
    assert "Not started" in tutor("progress", assignment=test.pk)
    client.force_login(User.objects.get(username="ada"))
    assert "There are no questions" in plain(do(client, StartTest(test.pk)).text)


def test_the_app_lists_it_says_where_to_take_it_and_shows_the_score_afterwards(begun, test, phone, tmp_path):
    profile = Profile(Store(tmp_path / "student-1.sqlite3"), Shelf(tmp_path / "parts"), lambda *_: InProcess())
    profile.set_account(Account("https://cinq.school.example", "ada", "Ada", issue_token(phone.user)))
    profile.want("sums")

    def shown(place):
        sync(profile)
        study = DeviceStudy(profile, "sums")
        return screen_at(study, landing(study, place))

    page = begun.answer("swordfish")
    assert test.pk in str(shown(ToHome()))
    assert "in a browser, at cinq.school.example/play/" in str(screen := shown(ToTask(test.pk)))
    assert screen.actions == ()
    assert shown(ToProgress()).title == "My progress"
    with pytest.raises(Refused, match="in a browser"):
        perform(DeviceStudy(profile, "sums"), StartTest(test.pk), {})
    page.answer("cod").answer("cod").answer("swordfish")
    assert shown(ToTask(test.pk)).summary.split() == ["2", "of", "4", "right"]


def test_the_tutors_reports_and_the_authors_statistics_take_it_in(taken, sums, tutor, phone, cinq):
    renew_cards.call()
    renew_forecasts.call()
    sitting = re.search(r"sitting=(\w+)", taken[0].address)[1]
    assert "Password 0?" in tutor("sitting", student=phone.user.pk, sitting=sitting)
    assert analyse(sums).answers == 4


@pytest.mark.parametrize("name", ["course.zip", "bank.xml", "bank.gift"])
def test_a_seal_survives_an_export(vault, cinq, tmp_path, name):
    cinq("export", "sums", tmp_path / name)
    cinq("import", tmp_path / name, "--course", "copy")
    assert sum(question.sealed for question in load_draft(find_course("copy")).questions) == 4
