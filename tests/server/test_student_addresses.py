"""Every place and command, with sense and nonsense in its query; and what a page asks of the database."""

import random
from dataclasses import fields
from urllib.parse import urlencode

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from mobile_app.screens.addresses import _KINDS
from mobile_app.screens.commands import StartQuiz, StartTest
from notions.learner.assignment import Kind
from server.assignments.setting import Terms
from tests.assigning import set_assignment
from tests.server.student_pages import HOME, Page, do
from tests.server.test_learning_pages import signed_in

NONSENSE = ["", "\0", "-1", "0", "1", "9" * 400, "nan", "inf", "-1e308", "<b>{x}", "é\u202e\n", "../..", "test:\0"]


@pytest.mark.parametrize("in_a_test", [False, True])
def test_no_query_breaks_a_page(sums, in_a_test):
    ada, rng = signed_in("ada"), random.Random(in_a_test)
    test = set_assignment(sums, Kind.TEST, Terms(chapters=["adding"], classes=list(sums.classes.all()), opens=1.6e9))
    page = Page(ada, do(ada, StartTest(test.pk) if in_a_test else StartQuiz("chapter", "adding")))
    sense = {"sitting": page.address.rpartition("=")[2], "question": page.field, "chapter": "adding", "q": "add"}
    sense |= {"purpose": "practice", "notion": "sums", "notions": "sums", "goal": "chapter:times", "grade": 7}
    for (name, is_place), kind in list(_KINDS.items()) * 8:
        names = [each.name for each in fields(kind)]
        query = {each: sense[each] if each in sense and rng.random() < 0.6 else rng.choice(NONSENSE) for each in names}
        address, entered = f"{name}/?{urlencode(query)}", {page.field: rng.choice(NONSENSE), "note": "\0"}
        if not is_place:
            response = ada.post(page.address, {"do": address} | entered, follow=True)
        else:
            response = ada.get(HOME + address, follow=True)
        assert response.status_code in (200, 400, 404), address
        assert "<b>{x}" not in response.text, address


def test_a_years_tests_add_no_query_to_a_question(sums):
    ada, terms = signed_in("ada"), Terms(chapters=["adding"], classes=list(sums.classes.all()), opens=1.6e9)
    page, counts = Page(ada, do(ada, StartQuiz("chapter", "adding"))), []
    for more in 1, 20:
        for _ in range(more):
            set_assignment(sums, Kind.TEST, terms)
        ada.get(page.address)  # a process reads each assignment once
        with CaptureQueriesContext(connection) as queries:
            assert ada.get(page.address).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
