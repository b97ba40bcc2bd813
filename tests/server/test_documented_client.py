"""Someone else's client, against a real server."""

import json

from mobile_app.device.http import HttpTransport
from mobile_app.device.transport import Request
from tests.blocking import finish
from tests.documented_client import DocumentedClient, right_response

QUESTIONS = r"""
[[question]]
id = "single"
text = "Which?"
choices = [{ text = 'l’été "à" $\pi$ 😀', correct = true }, { text = "no" }]

[[question]]
id = "matching"
kind = "matching"
text = "Match."
pairs = [{ prompt = "one", match = "un" }, { prompt = "two", match = "deux" }]

[[question]]
id = "ordering"
kind = "ordering"
text = "Order."
items = ["b", "a", "c"]

[[question]]
id = "gaps"
kind = "gaps"
text = "One and [[1]] make [[2]]."
gaps = [{ kind = "short", answer = "one" }, { choices = [{ text = "two", correct = true }, { text = "six" }] }]

[[question]]
id = "varied"
kind = "numeric"
variables = "a = 2 to 9"
text = "Double <<a>>."
answer = "<<2 * a>>"
"""


def test_a_client_written_from_the_manual_takes_a_quiz_that_the_server_grades(school):
    (school.course_folder / "questions" / "adding.toml").write_text(QUESTIONS)
    school.cinq("import", school.course_folder, "--course", "sums")
    school.cinq("publish", "sums")
    client = DocumentedClient(f"http://127.0.0.1:{school.server.port}", "ada", school.passwords["ada"])
    (offer,) = client.sync()["courses"]
    questions = client.questions(offer, "adding")
    right = client.take_quiz(offer, "adding", [(each, right_response(each)) for each in questions])
    assert [each["correct"] for each in right["records"]] == [True] * 5
    client.take_quiz(offer, "adding", [(each, ["0"]) for each in questions])
    graded = school.query("SELECT correct FROM traces_record WHERE graded_by_id IS NOT NULL ORDER BY number")
    assert graded == [(True,)] * 5 + [(False,)] * 5
    assert (client.encodings["sync"], client.encodings["sign-in"]) == ("gzip", None)
    assert "wrong_key" in client.schemas["ProblemReport"]["properties"]["problem"]["enum"]


def test_the_apps_own_transport_asks_for_compressed_replies(school):
    _, reply = school.request("/api/sign-in", {"username": "ada", "password": school.passwords["ada"]})
    transport, chunks, replies = HttpTransport(school.server.address), [], []
    connection, headers = transport._connection, {"Authorization": f"Bearer {json.loads(reply)['token']}"}
    getresponse = connection.getresponse
    connection.getresponse = lambda: replies.append(getresponse()) or replies[-1]
    body = json.dumps({"clock": 0, "records": [0] * 100}).encode()
    finish(transport.fetch(Request("POST", "/api/sync", body, headers), lambda _, chunk: chunks.append(chunk)))
    transport.close()
    assert (replies[0].getheader("Content-Encoding"), len(json.loads(b"".join(chunks))["verdicts"])) == ("gzip", 100)
