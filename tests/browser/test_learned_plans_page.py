import json
from dataclasses import asdict

import pytest
from playwright.sync_api import expect

from irt import deep
from server.insights.planning.evaluation import Guesses, PlanEvaluation, PlannerComparison, PlannerResult


@pytest.mark.skipif(not deep.INSTALLED, reason="the extra deep is not installed")
def test_an_admin_waits_for_the_evaluation_and_then_switches_learned_plans_on_and_off(school, tab_of):
    tab = tab_of("head", "--role", "admin")
    page = tab.page
    page.goto("/school/models/sums/")
    tab.press("Compare the two planners", "link")
    page.get_by_role("button", name="Train and evaluate").press("Enter")
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()
    tab.check()

    race = PlannerComparison(40, PlannerResult(20, 1), PlannerResult(19, 1), luck=2, untrained=PlannerResult(21, 1))
    found = PlanEvaluation(80, 20, 300, (Guesses("Model", 0.7, 0.6, 0.3), Guesses("Markov", 0.8, 0.7, 0.4)), race)
    school.query(
        "UPDATE planning_policy SET state = 'trained', digest = 'abc', evaluation = ?", json.dumps(asdict(found))
    )
    expect(page.get_by_role("heading", name="no better than the graph planner")).to_be_visible()
    page.get_by_role("button", name="Switch on anyway").press("Enter")
    expect(page.get_by_text("0 students have one")).to_be_visible()
    tab.check()
    page.get_by_role("button", name="Switch off").press("Enter")
    expect(page.get_by_role("button", name="Switch on anyway")).to_be_visible()
