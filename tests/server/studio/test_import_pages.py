"""Uploading, previewing and confirming, in the studio."""

import html
import io
import os
import re
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from notions.formats.folder.writer import folder_files
from notions.formats.folder.zipped import zipped
from server.accounts.models import User
from server.courses.drafts import find_course, load_draft
from server.courses.editing import editing, put_questions
from server.courses.exporting import as_file
from server.courses.scratch import sweep
from server.infra.home import home
from server.infra.jobs import queue
from server.infra.jobs.models import Job
from server.traces.models import Record
from server.web.studio.importing import jobs
from tests import builders
from tests.server.studio.authoring import picture

START = "/studio/sums/import/"
BANK = "$CATEGORY: Adding\n\n::one:: What is 1 + 1? {#2}\n\n::two:: Is <b>two</b> even? {T}\n\nDiscuss. {}\n"


@pytest.fixture
def signed_in(cinq, sums):
    def sign_in(name, role="admin"):
        cinq("add-user", name, "--role", role)
        client = Patient()
        client.force_login(User.objects.get(username=name))
        return client

    return sign_in


class Patient(Client):
    """Waits for a job as a browser would, and does the worker's part meanwhile."""

    does_the_work = True

    def post(self, *arguments, **named):
        page = super().post(*arguments, **named)
        if self.does_the_work and "Waiting for its turn" in page.text and queue.run_next():
            return self.get(page.wsgi_request.get_full_path(), follow=True)
        return page


@pytest.fixture
def head(signed_in):
    return signed_in("head")


@pytest.fixture(params=["at once", "by the worker"])
def either_way(request, monkeypatch):
    if request.param == "by the worker":
        monkeypatch.setattr(jobs, "LARGEST_AT_ONCE", 0)


def export(client, format):
    page = client.post("/studio/sums/export/", {"format": format}, follow=True)
    link = html.unescape(re.search(r'href="(\?export=.*?)"', page.text)[1])
    return page, client.get(page.wsgi_request.path + link)


def send(client, name, content, to=START):
    file = io.BytesIO(content if isinstance(content, bytes) else content.encode())
    file.name = name
    return client.post(to, {"file": file}, follow=True)


def act(client, page, step, **fields):
    address = re.search(rf'action="({START}{step}/\?upload=\w+)"', page.text)[1]
    return client.post(address, fields, follow=True)


def draft():
    return load_draft(find_course("sums"))


def questions():
    return {question.id: question for question in draft().questions}


def edit_question(question):
    with editing(find_course("sums")) as row:
        put_questions(row, [question])


def test_nothing_changes_until_the_preview_is_confirmed_and_then_only_once(head, either_way):
    page = send(head, "bank.gift", BANK)
    assert all(words in page.text for words in ("New (2)", "Skipped (1)", "What is 1 + 1?"))
    assert "<b>" not in page.text
    assert "one" not in questions()
    assert "2 added" in act(head, page, "confirm").text
    assert questions()["one"].chapter == "adding"
    assert "That preview is over" in act(head, page, "confirm").text
    assert "already has all" in send(head, "bank.gift", BANK).text


def test_a_bank_that_brings_chapters_leads_to_tagging_them(head):
    page = act(head, send(head, "bank.gift", "$CATEGORY: Halves\n\nHalf of 8? {#4}"), "confirm")
    assert all(words in page.text for words in ("Now tag these chapters", "Halves"))
    assert "Times tables" not in page.text


def test_an_edit_that_alters_the_plan_stops_it_and_one_elsewhere_does_not(head, either_way):
    act(head, send(head, "bank.gift", bank := f"{BANK}\n::three:: What is 2 + 1? {{#3}}"), "confirm")
    page = send(head, "bank.gift", bank.replace("What is", "What's"))
    assert "Keeps its statistics" in page.text
    edit_question(replace(questions()["one"], text="Add 1 and 1."))
    again = act(head, page, "confirm")
    assert (again.status_code, questions()["one"].text) == (409, "Add 1 and 1.")
    assert "made in the studio" in again.text
    edit_question(builders.question("elsewhere"))
    assert act(head, again, "confirm").status_code == 200
    assert questions()["one"].text == "Add 1 and 1."
    assert "What's" in questions()["three"].text
    page = send(head, "bank.gift", bank.replace("What is", "What's"))
    act(head, act(head, page, "confirm", reread="", **{"read:edit-one": "file"}), "confirm")
    assert questions()["one"].text == "What's 1 + 1?"


def test_missing_questions_are_retired_only_if_the_box_is_ticked(head, either_way):
    act(head, send(head, "bank.gift", BANK), "confirm")
    shorter = BANK.partition("::two")[0]
    act(head, send(head, "bank.gift", shorter), "confirm")
    assert "two" in questions()
    act(head, send(head, "bank.gift", shorter), "confirm", retire_missing="on")
    assert "two" not in questions()


def test_unknown_columns_are_asked_for_and_options_make_a_new_preview(head, either_way):
    page = send(head, "mine.csv", "Vraag;Goed;Fout\nWat is een gas?;Neon;IJzer\n")
    refused = act(head, page, "columns", **{"column-0": "text", "column-2": "wrong"})
    assert (refused.status_code, 'value="wrong" selected' in refused.text) == (400, True)
    page = act(head, page, "columns", **{"column-0": "text", "column-1": "key_text", "column-2": "wrong"})
    assert act(head, page, "preview", grade=99, chapter="Stoffen").status_code == 400
    page = act(head, page, "preview", grade=9, chapter="Stoffen")
    assert "Change the columns" in page.text
    act(head, page, "confirm")
    assert (draft().chapters[-1].title, draft().chapters[-1].grade) == ("Stoffen", 9)
    assert {(c.text, c.correct) for c in draft().questions[-1].choices} == {("Neon", True), ("IJzer", False)}


def test_the_template_and_the_export_can_be_sent_back(head):
    assert "New (" in send(head, "questions.xlsx", head.get(f"{START}template/").getvalue()).text
    assert "already has all" in send(head, "sums.zip", export(head, "zip")[1].getvalue()).text


def test_a_chapter_table_and_a_zipped_course_are_previewed_too(head):
    before = draft()
    page = send(head, "map.csv", "chapter,title,grade,prerequisites,expected\nADDING,Sums,6,number,carrying\n")
    assert "0 chapters added, 1 changed" in act(head, page, "confirm").text
    assert (draft().chapters[1].title, draft().chapters[1].expected) == ("Sums", ("carrying",))
    assert (draft().questions, draft().readings) == (before.questions, before.readings)
    smaller = replace(before, questions=before.questions[1:])
    page = send(head, "sums.zip", zipped(folder_files(smaller)))
    assert all(words in page.text for words in ("will be retired", "Notions removed: carrying"))
    act(head, page, "confirm")
    assert draft() == smaller


def test_past_answers_are_added_once(head, either_way):
    for added in "Added 2 answers", "Added 0 answers":
        answers = "student,item,correct\nada,adding-0,1\nada,adding-1,0\n"
        preview = send(head, "past.csv", answers, f"{START}answers/")
        assert "Nothing has changed yet" in preview.text
        assert added in head.post(preview.wsgi_request.get_full_path(), follow=True).text
    assert Record.objects.graded().count() == 2
    number = head.get(START).context["answer_files"].get().pk
    assert "Took 2 answers out" in head.post(f"{START}answers/undo/", {"file": number}, follow=True).text
    assert not Record.objects.graded().exists()


def test_an_expert_cannot_write_to_students_records(signed_in):
    expert = signed_in("writer", "expert")
    find_course("sums").experts.add(User.objects.get(username="writer"))
    assert "Add past answers" not in expert.get(START).text
    assert send(expert, "past.csv", "student,item,correct\nada,adding-0,1\n", f"{START}answers/").status_code == 403
    assert not Record.objects.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "is empty"), (b"PK\x03\x04 cut short", "damaged"), ("chapter,title,grade\na,A,7\n", "lacks prerequisites")],
)
def test_a_bad_file_is_refused_by_its_own_name(head, either_way, content, cause):
    page = send(head, "mine.csv", content)
    assert (page.status_code, cause in page.text, str(home()) in page.text) == (400, True, False)


def test_an_upload_is_its_senders_alone_and_lasts_a_day(head, signed_in):
    page = send(head, "bank.gift", BANK)
    assert "That preview is over" in act(signed_in("deputy"), page, "confirm").text
    assert signed_in("stranger", "expert").post("/studio/sums/export/", {"format": "zip"}).status_code == 404
    ready = head.post("/studio/sums/export/", {"format": "zip"}).url
    assert "no longer kept" in signed_in("other").get(f"{ready}&download=yes", follow=True).text
    for folder in (home() / "uploads").iterdir():
        os.utime(folder, (0, 0))
    sweep()
    assert "That preview is over" in act(head, page, "confirm").text
    assert "one" not in questions()


def test_an_export_for_another_program_first_says_what_it_cannot_carry(head, either_way):
    for format in "gift", "xml":
        page, file = export(head, format)
        assert "Lessons and Essentials are left out." in page.text
        assert (f"sums.{format}" in file["Content-Disposition"], b"adding-0" in file.getvalue()) == (True, True)


@pytest.mark.parametrize(
    ("name", "content", "words"), [("a.xml", "<quiz/>", "holds no questions"), ("a.zip", zipped({}), "holds no QTI")]
)
def test_a_file_with_nothing_in_it_is_said_to_hold_nothing(head, name, content, words):
    assert words in send(head, name, content).text


def test_a_large_file_is_left_to_the_worker_and_a_small_one_needs_none(head, monkeypatch):
    send(head, "small.gift", BANK)
    assert not Job.objects.exists()
    large = SimpleUploadedFile("large.gift", (BANK + "\n// A comment." * 3000).encode())
    waiting = head.post(START, {"file": large}).url
    assert "no worker is running" in head.get(waiting, headers={"HX-Request": "true"}).text
    monkeypatch.setattr(jobs, "worker_is_running", lambda: True)
    assert head.get(waiting, headers={"HX-Request": "true"}).text.strip() == "Waiting for its turn."
    queue.run_next()
    assert head.get(waiting, headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "New (2)" in head.get(waiting, follow=True).text


@pytest.mark.parametrize("loss", ["the course", "their account"])
def test_an_import_that_waits_is_dropped_if_its_sender_is_shut_out_meanwhile(signed_in, monkeypatch, loss):
    expert, writer = signed_in("writer", "expert"), User.objects.filter(username="writer")
    find_course("sums").experts.add(writer.get())
    page = send(expert, "bank.gift", BANK)
    monkeypatch.setattr(jobs, "LARGEST_AT_ONCE", 0)
    expert.does_the_work = False
    act(expert, page, "confirm")
    if loss == "the course":
        find_course("sums").experts.clear()
    else:
        writer.update(is_active=False)
    assert queue.run_next()
    assert "one" not in questions()


def test_answers_that_wait_are_dropped_if_their_sender_is_no_longer_an_admin(head, monkeypatch):
    monkeypatch.setattr(jobs, "LARGEST_AT_ONCE", 0)
    head.does_the_work = False
    send(head, "past.csv", "student,item,correct\nada,adding-0,1\n", f"{START}answers/")
    User.objects.filter(username="head").update(role="expert")
    find_course("sums").experts.add(User.objects.get(username="head"))
    assert queue.run_next()
    assert not Record.objects.exists()
    assert not list((home() / "uploads").rglob("past.csv"))


def test_answers_that_wait_do_not_outlive_an_erasure_or_bring_the_student_back(cinq, head, monkeypatch):
    preview = send(head, "bank.gift", BANK)
    monkeypatch.setattr(jobs, "LARGEST_AT_ONCE", 0)
    head.does_the_work = False
    waiting = send(head, "past.csv", "student,item,correct\nada,adding-0,1\n", f"{START}answers/")
    cinq("erase-student", "ada", "--yes")
    assert not list((home() / "uploads").rglob("past.csv"))
    assert queue.run_next()
    assert not User.objects.filter(username__endswith="ada").exists()
    assert "no answers were added" in head.get(waiting.wsgi_request.get_full_path()).text
    assert "New (2)" in head.get(preview.wsgi_request.get_full_path()).text


def test_the_oldest_of_ten_previews_can_still_be_confirmed(head, monkeypatch):
    page = send(head, "bank.gift", BANK)
    for folder in (home() / "uploads").iterdir():
        os.utime(folder, (folder.stat().st_mtime - 60,) * 2)
    for _ in range(9):
        send(head, "other.gift", "Half of 8? {#4}")
    monkeypatch.setattr(jobs, "LARGEST_AT_ONCE", 0)
    assert "2 added" in act(head, page, "confirm").text


def test_work_that_lost_its_worker_says_so(head, monkeypatch):
    monkeypatch.setattr(jobs, "LARGEST_AT_ONCE", 0)
    waiting = head.post("/studio/sums/export/", {"format": "zip"}).url
    Job.objects.get().task.claim("a worker that was killed")
    queue.run_next()
    assert "stopped before its end" in head.get(waiting).text


@pytest.mark.parametrize("format", ["zip", "xml"])
def test_a_picture_is_shown_in_the_preview_and_arrives_whole(head, format):
    kite = picture().read()
    pictured = replace(builders.question("kite"), text="What is this? ![](media/kite.png)")
    course = replace(draft(), questions=(pictured,), media=draft().media | {"kite.png": kite})
    page = send(head, f"kite.{format}", as_file(course, format))
    assert head.get(html.unescape(re.search(r'<img src="(/studio.*?)"', page.text)[1])).content == kite
    act(head, page, "confirm")
    assert kite in draft().media.values()
