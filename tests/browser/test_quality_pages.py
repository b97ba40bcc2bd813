import subprocess
import sys

from playwright.sync_api import expect

from tests.answering import move_key

# Simulated answers to a wrong key, and then its analysis, in a process with the school's database.
FILL = """
import sys
from pathlib import Path
from server.startup import open_database
open_database()
from server.courses.drafts import find_course, load_draft
from server.courses.importing import import_course
from server.quality.analysing import analyse
from server.releases.publishing import publish
from tests.answering import picked_answers, store
import_course(Path(sys.argv[1]), "sums")
publish(course := find_course("sums"), content=True)
store(picked_answers([each for each in load_draft(course).questions if each.chapter == "adding"], 500, skills=2))
analyse(course)
"""


def test_an_expert_finds_a_wrong_key_and_orders_its_regrade(school, tab_of):
    move_key(school.course_folder, "wrong")
    subprocess.run([sys.executable, "-c", FILL, school.course_folder], env=school.environment, check=True)
    tab = tab_of("eve", "--role", "expert", "--course", "sums")
    page = tab.page
    for address, words in {"all/": "adding-11", "map/?group=1": "Group 2", "": "Key may be wrong"}.items():
        page.goto(f"/studio/sums/quality/{address}")
        expect(page.locator("main")).to_contain_text(words)
        tab.check()
    page.click("#attention a")
    expect(page.locator(".rival")).to_contain_text("right")

    move_key(school.course_folder, "right")
    school.cinq("import", school.course_folder, "--course", "sums")
    page.reload()
    page.get_by_role("button", name="Regrade when published").press("Enter")
    expect(page.locator("#regrades")).to_contain_text("From wrong to right waiting")
    tab.check()
