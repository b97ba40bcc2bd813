import subprocess
import sys

from playwright.sync_api import expect

# Simulated students take a test through the engine, in a process with the school's database.
FILL = """
import sys, time
from server.startup import open_database
open_database()
from django.test import Client
from notions.learner import Learner
from notions.records import to_plain
from notions.simulation import SimulatedStudent
from server.accounts.models import User
from server.accounts.tokens import issue_token
from server.assignments.models import Assignment
from server.classes.models import SchoolClass
from server.traces.learners import live
school_class = SchoolClass.objects.get(name="7A")
release = live(course := school_class.courses.get())
fixed = {"id": "c" * 32, "title": "Check", "opens": 0}  # nothing is left to chance
test = Assignment.objects.create(**fixed, course=course, kind="test", chapters=sys.argv[2:])
test.classes.add(school_class)
for n in range(int(sys.argv[1])):
    school_class.members.add(user := User.objects.create(username=f"s{n}", name=f"Simulated {n + 1}", role="student"))
    student = SimulatedStudent(user.username, 7, release.outline)
    records = student.take(test.as_given(), Learner.new(release, 7), time.time() - 1000)
    phone = Client(headers={"Authorization": f"Bearer {issue_token(user)}", "Host": "127.0.0.1"})
    sent = {"clock": time.time(), "records": [to_plain(each) for each in records]}
    assert phone.post("/api/sync", sent, content_type="application/json").status_code == 200
print(school_class.pk)
"""


def test_a_tutor_reads_the_groups_and_downloads_them(school, tab_of):
    fill = [sys.executable, "-c", FILL, "20", "adding", "times", "squares"]
    number = int(subprocess.check_output(fill, env=school.environment))
    tab = tab_of("tim", "--role", "tutor", "--class", "7A")
    tab.page.goto(f"/classes/{number}/diagnosis/")
    expect(tab.page.locator("main .note")).to_contain_text("200 answers by 20 students")
    expect(tab.page.locator(".groups")).to_contain_text("Group 1")
    tab.page.get_by_text("How far to trust this").press("Enter")
    tab.check()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("link", name="Download groups as CSV").press("Enter")
    assert "probably lacks" in download.value.path().read_text()
