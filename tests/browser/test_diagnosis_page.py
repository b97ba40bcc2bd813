import time

from django.test import Client
from playwright.sync_api import expect

from notions.learner.records import to_plain
from notions.learner.state import Learner
from server.accounts.models import User
from server.accounts.tokens import issue_token
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.run.demo.students import SimulatedStudent
from server.traces.learners import live


def simulate_a_test(students, *chapters):
    school_class = SchoolClass.objects.get(name="7A")
    release = live(course := school_class.courses.get())
    fixed = {"id": "c" * 32, "title": "Check", "opens": 0}  # nothing is left to chance
    test = Assignment.objects.create(**fixed, course=course, kind="test", chapters=list(chapters))
    test.classes.add(school_class)
    for n in range(students):
        user = User.objects.create(username=f"s{n}", name=f"Simulated {n + 1}", role="student")
        school_class.members.add(user)
        student = SimulatedStudent(user.username, 7, release.outline)
        records = student.take(test.as_given(), Learner.new(release, 7), time.time() - 1000)
        phone = Client(headers={"Authorization": f"Bearer {issue_token(user)}", "Host": "127.0.0.1"})
        sent = {"clock": time.time(), "records": [to_plain(each) for each in records]}
        assert phone.post("/api/sync", sent, content_type="application/json").status_code == 200
    return school_class.pk


def test_a_tutor_reads_the_groups_and_downloads_them(school, tab_of):
    number = school.do(simulate_a_test, 20, "adding", "times", "squares")
    tab = tab_of("tim", "--role", "tutor", "--class", "7A")
    tab.page.goto(f"/classes/{number}/diagnosis/")
    expect(tab.page.locator("main .note")).to_contain_text("200 answers by 20 students")
    expect(tab.page.locator(".groups")).to_contain_text("Group 1")
    tab.page.get_by_text("How far to trust this").press("Enter")
    tab.check()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("link", name="Download groups as CSV").press("Enter")
    assert "probably lacks" in download.value.path().read_text()
