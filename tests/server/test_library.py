"""What a library gives to which key, and sharing by file."""

import gzip
import json
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from server.courses.drafts import load_draft, save_draft
from server.infra.jobs import queue
from server.infra.storage.shared_home import shared_storage
from server.integrations.library import offering, updates
from server.integrations.library.editions import pack_editions
from server.integrations.library.models import Edition, Library, Listing, Subscriber, Subscription
from server.integrations.pooling import contributing
from server.releases.publishing import publish
from tests import builders


@pytest.fixture(autouse=True)
def own_home(monkeypatch, tmp_path):
    monkeypatch.setattr("server.infra.storage.shared_home.home", lambda: tmp_path / "home")


def picture(colour):
    Image.new("RGB", (4, 4), colour).save(file := BytesIO(), "PNG")
    return file.getvalue()


def add(course, *questions, **fields):
    draft = load_draft(course)
    return save_draft(course.slug, replace(draft, questions=(*draft.questions, *questions), **fields))


def offer(course, scope="practice", name="Hill"):
    key = offering.issue_key(school := Subscriber(name=name))
    made = school.offers.create(course=course, scope=scope)
    pack_editions.call()
    return made, Client(headers={"Authorization": f"Bearer {key}"})


def send(admin, data):
    return admin.post("/school/library/file/", {"file": SimpleUploadedFile("sums.zip", data)}, follow=True).text


def work():
    while queue.run_next("outgoing") or queue.run_next():
        pass


def take(admin, meanwhile=lambda: None):
    work()
    page = f"/school/library/subscription/?subscription={Subscription.objects.get().pk}"
    mark = admin.get(page).context["preview"].mark
    meanwhile()
    admin.post(page, {"action": "take", "mark": mark})
    work()
    return Subscription.objects.get()


def subscribe(admin, made):
    send(admin, offering.as_file(made))
    admin.post("/school/library/", {"action": "subscribe", "listing": Listing.objects.get().pk})


@pytest.mark.parametrize(("scope", "sent"), [("practice", "p"), ("reserved", "pr"), ("sealed", "prs")])
def test_kept_questions_and_their_images_go_only_as_far_as_the_owner_says(sums, scope, sent):
    uses = {"p": {}, "r": {"reserved": True}, "s": {"sealed": True}}
    questions = [builders.question(f"marked-{n}", text=f"![It]({n}.png)", **use) for n, use in uses.items()]
    media = {f"{n}.png": picture(colour) for n, colour in zip("prsx", ("red", "blue", "green", "grey"), strict=True)}
    publish(sums := add(sums, *questions, media=media))
    add(sums, builders.question("marked-draft"))
    _, caller = offer(sums, scope)
    version = caller.get("/api/library").json()["courses"][0]["version"]
    archive = ZipFile(BytesIO(caller.get(f"/api/library/sums/{version}.zip").getvalue()))
    everything = b"".join(map(archive.read, archive.namelist()))
    assert [n for n in (*"prs", "draft") if f"marked-{n}".encode() in everything] == list(sent)
    assert [n for n in "prsx" if f"media/{n}.png" in archive.namelist()] == list(sent)


def test_a_key_opens_only_its_own_offers_and_is_stored_hashed(sums):
    _, wide = offer(sums, "sealed", "Wide")
    address = f"/api/library/sums/{wide.get('/api/library').json()['courses'][0]['version']}.zip"
    key = offering.issue_key(school := Subscriber(name="Empty"))
    caller = Client(headers={"Authorization": f"Bearer {key}"})
    assert key not in str(list(Subscriber.objects.values()))
    assert caller.get("/api/library").json()["courses"] == []
    assert caller.get(address).status_code == caller.post("/api/library/sums/totals").status_code == 404
    offering.issue_key(school)
    assert caller.get("/api/library").status_code == Client().get(address).status_code == 401


def test_a_revoked_key_opens_nothing(sums):
    made, caller = offer(sums)
    offering.revoke(made.subscriber)
    assert caller.get("/api/library").status_code == 401


def test_an_earlier_release_is_not_served_and_its_file_is_deleted(sums):
    _, caller = offer(sums)
    version, file = caller.get("/api/library").json()["courses"][0]["version"], Edition.objects.get().file
    publish(add(sums, builders.question("new")))
    assert caller.get("/api/library").json() == {"courses": [], "preparing": ["sums"]}
    assert caller.get(f"/api/library/sums/{version}.zip").status_code == 404
    pack_editions.call()
    assert not shared_storage().exists(file)
    assert caller.get("/api/library").json()["courses"][0]["questions"] == 61


@pytest.mark.parametrize(
    "body", [b"{}", gzip.compress(b"[]"), gzip.compress(b'{"a": "%s"}' % (b"a" * 3_000_000))], ids=len
)
def test_what_is_not_totals_is_refused(sums, body):
    assert offer(sums)[1].post("/api/library/sums/totals", body, "application/gzip").status_code == 400


def test_a_file_and_its_update_reach_a_draft_and_an_older_file_is_refused(admin, sums):
    made, _ = offer(sums)
    older = offering.as_file(made)
    subscribe(admin, made)
    copy = take(admin).course
    add(copy, builders.question("own"))
    publish(add(sums, builders.question("new", text="![It](a.png)"), media={"a.png": picture("red")}, licence="CC0"))
    pack_editions.call()
    send(admin, offering.as_file(made))
    work()
    shown = admin.get("/school/library/subscription/image/", {"subscription": copy.subscription.pk, "name": "a.png"})
    assert shown.content == picture("red")
    draft = load_draft(take(admin).course)
    assert {each.id for each in draft.questions} == {"own", *(each.id for each in load_draft(sums).questions)}
    assert (draft.licence, list(draft.media), copy.releases.count()) == ("CC0", ["a.png"], 0)
    assert "older than one" in send(admin, older)


def test_nothing_is_taken_if_the_draft_changed_after_the_preview(admin, sums):
    subscribe(admin, offer(sums)[0])
    copy = Subscription.objects.get().course
    assert "nothing was taken" in take(admin, lambda: add(copy, title="Ours")).fault
    assert not copy.questions.exists()
    assert (take(admin).course.title, copy.questions.count()) == ("Ours", 60)


def test_a_file_that_no_library_made_is_refused(admin):
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("library.json", json.dumps({"slug": "../.."}))
    assert "not a file from a Cinq library" in send(admin, file.getvalue())
    assert "damaged" in send(admin, b"words")
    assert not Listing.objects.exists()


def test_a_key_is_never_sent_in_the_clear(admin, monkeypatch):
    monkeypatch.setattr("server.integrations.outgoing.request", lambda *_, **__: pytest.fail("It was called."))
    assert "Use https://" in admin.post("/school/library/", {"address": "http://school.invalid", "key": "k"}).text


def test_each_night_a_library_is_asked_and_a_file_is_not(admin, sums):
    subscribe(admin, offer(sums)[0])
    work()
    updates.nightly()
    assert not queue.Job.objects.unfinished().exists()
    Listing.objects.update(library=Library.objects.create(address="https://school.invalid/", key="k"))
    updates.nightly()
    assert queue.Job.objects.unfinished().get().name == "check library arithmetic"


def test_totals_go_back_as_a_file_which_is_the_same_until_it_is_delivered(admin, sums):
    made, _ = offer(sums)
    subscribe(admin, made)
    publish(copy := take(admin).course)
    page = f"/school/library/subscription/?subscription={copy.subscription.pk}"
    assert admin.post(page, {"action": "totals"}).status_code == 302
    contributing.opt_in(copy)
    contributing.prepare(copy, fewest=-1000)
    file = admin.post(page, {"action": "totals"}).content
    assert admin.post(page, {"action": "totals"}).content == file
    sent = {"action": "totals", "offer": made.pk, "file": SimpleUploadedFile("totals.json", file)}
    admin.post(f"/school/library/offers/school/?school={made.subscriber.pk}", sent)
    assert json.loads(sums.received_totals.get().body) == json.loads(file)
    admin.post(page, {"action": "delivered"})
    assert "No totals are waiting" in admin.post(page, {"action": "totals"}, follow=True).text
