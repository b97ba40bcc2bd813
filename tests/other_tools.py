"""Statements in the shapes that H5P and Moodle's xAPI log store send. Ralph's models check each."""

import time
from base64 import b64encode
from datetime import UTC, datetime
from uuid import uuid4

from server.accounts.models import User
from server.integrations.incoming import mapping, sources
from server.integrations.incoming.mapping import Target
from server.integrations.incoming.models import Source
from tests.record_store import validated

ADL, MOODLE = "http://adlnet.gov/expapi", "https://moodle.example.org"
ADDING = Target("sums", chapter="adding")


def verb(word):
    return {"id": f"{ADL}/verbs/{word}", "display": {"en-US": word}}


def stamped(ago):
    return {"id": str(uuid4()), "timestamp": datetime.fromtimestamp(time.time() - ago, UTC).isoformat()}


def without(statement, *keys):
    return validated({key: value for key, value in statement.items() if key not in keys})


def h5p(question=0, right=True, who="ada", ago=3600, **changes):
    """A multiple-choice question in a question set, with the id and date that a sender adds."""
    whole = "https://h5p.example.org/h5p/embed/12"
    definition = {
        "extensions": {"http://h5p.org/x-api/h5p-local-content-id": 12, "http://h5p.org/x-api/h5p-subContentId": "a"},
        "description": {"en-US": f"<p>What is {question} &lt; 9?</p>\n"},
        "type": f"{ADL}/activities/cmi.interaction",
        "interactionType": "choice",
        "correctResponsesPattern": ["0"],
        "choices": [{"id": "0", "description": {"en-US": "<div>True</div>\n"}}],
    }
    score = {"min": 0, "max": 1, "raw": int(right), "scaled": int(right)}
    around = {
        "parent": [{"id": whole, "objectType": "Activity"}],
        "category": [{"id": "http://h5p.org/libraries/H5P.MultiChoice-1.16", "objectType": "Activity"}],
    }
    statement = {
        "actor": {"name": f"{who.title()} L.", "mbox": f"mailto:{who}@example.org", "objectType": "Agent"},
        "verb": verb("answered"),
        "object": {"id": f"{whole}?subContentId={question}", "objectType": "Activity", "definition": definition},
        "context": {"contextActivities": around},
        "result": {"score": score, "completion": True, "success": right, "duration": "PT4.2S", "response": "0"},
    }
    return validated(statement | stamped(ago) | changes)


def moodle_attempt(*verdicts, name="Ada", user="7"):
    """A submitted quiz: its score, and then each answer. They have one date, and no ids."""

    def activity(path, kind, title):
        return {"id": f"{MOODLE}/{path}", "definition": {"type": kind, "name": {"en": title}}}

    quiz = activity("mod/quiz/view.php?id=3", f"{ADL}/activities/assessment", "Friday’s quiz")
    course = activity("course/view.php?id=2", "http://id.tincanapi.com/activitytype/lms/course", "Maths")
    shared = {
        "actor": {"name": name, "account": {"homePage": MOODLE, "name": user}},
        "timestamp": stamped(7200)["timestamp"],
        "context": {"platform": "Moodle", "language": "en", "contextActivities": {"grouping": [course, quiz]}},
    }
    score = {"raw": sum(verdicts), "min": 0, "max": len(verdicts)}
    said = [{"verb": verb("completed"), "object": quiz, "result": {"score": score, "success": True}}]
    for number, right in enumerate(verdicts):
        path = f"question/question.php?cmid=3&id={number}"
        question = activity(path, f"{ADL}/activities/cmi.interaction", f"Sum {number}")
        result = {"response": "my name is secret", "success": right, "completion": True}
        said.append({"verb": verb("answered"), "object": question, "result": result})
    return [validated(shared | each) for each in said]


def voiding(statement):
    target = {"objectType": "StatementRef", "id": statement["id"]}
    return validated(
        {"actor": {"mbox": "mailto:tom@example.org"}, "verb": verb("voided"), "object": target} | stamped(0)
    )


def headers(key, secret):
    basic = b64encode(f"{key}:{secret}".encode()).decode()
    return {"Authorization": f"Basic {basic}", "X-Experience-API-Version": "1.0.3"}


def new_tool(name="H5P"):
    """The headers of its requests."""
    source = sources.add(name)
    return headers(source.key, sources.issue_secret(source))


def map_everything(username="ada", target=ADDING, name="H5P"):
    source = Source.objects.get(name=name)
    mapping.match_actors(source, dict.fromkeys(source.actors.all(), User.objects.get(username=username)))
    mapping.map_activities(source, source.activities.all(), Target(*target))
