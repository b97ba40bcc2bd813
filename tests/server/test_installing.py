"""What Health says of installing the web app, and the reports of devices that cannot run it."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client
from django.urls import reverse

from server.insights.usage import device_trouble, jobs
from server.insights.usage.models import DeviceTrouble
from server.web.admin.fitting import health as health_page
from server.web.app.files import app_files
from tests.server.student_pages import plain


@pytest.fixture
def health(admin):
    def health(host="cinq.school.example", secure=True):
        return plain(admin.get(reverse("school:health"), headers={"Host": host}, secure=secure).text)

    return health


@pytest.fixture
def report(db):
    def report(device, reason):
        browser = Client(enforce_csrf_checks=True)
        return browser.post("/app/trouble/", f'{{"device": "{device}", "reason": "{reason}"}}', "text/plain")

    return report


def test_health_says_whether_phones_can_install_and_what_to_do(health, settings, monkeypatch):
    files = replace(app_files(), is_installed=True)
    monkeypatch.setattr(health_page, "app_files", lambda: files)
    assert "Phones can install From https://cinq.school.example/app/" in health()
    assert "Cannot tell from here" in health("localhost:8443")
    assert "put Caddy in front" in health("127.0.0.1:8000", secure=False)
    settings.OWN_CERTIFICATE = True
    assert "put Caddy in front" in health()
    settings.OWN_CERTIFICATE, files = False, replace(files, is_installed=False)
    assert "Phones cannot install The install could not fetch Python" in health()


def test_each_device_counts_once_until_it_works_or_a_month_passes(report, health):
    for device, reason in [("a", "engine"), ("a", "engine"), ("b", "storage"), ("b", "engine"), ("c", "insecure")]:
        assert (reply := report(device, reason)).status_code == 204
    assert not reply.cookies
    assert (
        "3 devices The app would not start in this browser: 2 The browser does not trust the certificate: 1" in health()
    )
    assert [report(device, "").status_code for device in ("a", "c", "unknown")] == [204] * 3
    assert "1 device The app would not start in this browser: 1 As" in health()
    DeviceTrouble.objects.update(reported=F("reported") - timedelta(days=31))
    assert "None reported" in health()
    jobs.nightly()
    assert not DeviceTrouble.objects.exists()


@pytest.mark.parametrize(
    ("device", "reason", "status", "cause"),
    [
        ("a" * 21, "engine", 400, "device"),
        ("", "engine", 400, "device"),
        (r"a\u0000", "engine", 400, "device"),
        ("a", "bored", 400, "reason"),
        ('"', "engine", 400, "body"),
        ("a" * 200, "engine", 413, "200 bytes"),
    ],
)
def test_a_bad_report_is_refused_with_its_cause(report, device, reason, status, cause):
    reply = report(device, reason)
    assert (reply.status_code, cause in reply.text, DeviceTrouble.objects.count()) == (status, True, 0)


def test_a_flood_is_bounded_in_rows_and_in_writes(report, monkeypatch):
    monkeypatch.setattr(device_trouble, "MOST_DEVICES", 2)
    monkeypatch.setattr(device_trouble, "MOST_CHANGES", 4)
    assert [report(device, "engine").status_code for device in "abcdde"] == [*[204] * 5, 429]
    assert sorted(DeviceTrouble.objects.values_list("pk", flat=True)) == ["c", "d"]
