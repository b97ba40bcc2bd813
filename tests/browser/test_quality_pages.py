from playwright.sync_api import expect

from server.courses.drafts import find_course, load_draft
from server.insights.quality.analysis import analyse
from server.releases.publishing import publish
from server.run.demo.school import import_course
from tests.answering import move_key, picked_answers, store


def analyse_simulated_answers(folder):
    import_course(folder, "sums")
    publish(course := find_course("sums"), content=True)
    store(picked_answers([each for each in load_draft(course).questions if each.chapter == "adding"], 500, skills=2))
    analyse(course)


def test_an_expert_finds_a_wrong_key_and_orders_its_regrade(school, tab_of):
    move_key(school.course_folder, "wrong")
    school.do(analyse_simulated_answers, school.course_folder)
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
