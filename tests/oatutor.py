"""A small book in OATutor's layout."""

import io
import json

from PIL import Image

SOURCE = {"oer": "https://example.invalid/sums <Open Sums>", "license": "https://example.invalid/by <CC BY 4.0>"}


def typed(title, key, **more):
    return {"problemType": "TextBox", "answerType": "arithmetic", "stepTitle": title, "stepAnswer": [key]} | more


def book_files():
    lessons = [
        {"id": "one", "name": "Lesson 1.1", "topics": "Brackets", "learningObjectives": {"expand_brackets": 0.85}},
        {"id": "two", "name": "Lesson 1.2", "topics": "Roots", "learningObjectives": {"find_roots": 0.85}},
        {"id": "three", "name": "Lesson 2.1", "topics": "Factors", "learningObjectives": {"factor": 0.85}},
    ]
    plan = {"courseName": "Open Sums", "courseOER": SOURCE["oer"], "courseLicense": SOURCE["license"]}
    picked = {"problemType": "MultipleChoice", "answerType": "string", "choices": ["$$1$$", "$$2$$", "$$1$$"]}
    problems = {
        "p1": ("one", "Expand the brackets", "expand_brackets", [typed("$$2(x+3)$$", "$$2x+6$$")]),
        "p2": (
            "two",
            "Look at the graph.\\n##figure1.gif##",
            "find_roots",
            [
                typed("How many roots?", "$$2$$", **picked),
                typed("Draw it.", "1", problemType="GridInput"),
                typed("The larger?", "$$4$$"),
            ],
        ),
        "p3": ("", "Factor, then expand the brackets to check", "factor", [typed("$$x^2-9$$", "$$(x-3)(x+3)$$")]),
    }
    files, skills = {"coursePlans.json": [plan | {"lessons": lessons}]}, {}
    for id, (lesson, title, skill, parts) in problems.items():
        files[f"content-pool/{id}/{id}.json"] = {"title": title, "body": "", "lessonId": lesson} | SOURCE
        for letter, part in zip("abc", parts, strict=False):
            files[f"content-pool/{id}/steps/{id}{letter}/{id}{letter}.json"], skills[id + letter] = part, [skill]
    files["content-pool/p1/steps/p1a/tutoring/p1aDefaultPathway.json"] = [
        {"type": "hint", "title": "Share", "text": "Multiply each term by $$2$$."},
        {
            "type": "scaffold",
            "text": "What is $$2\\times3$$?",
            "hintAnswer": ["$$6$$"],
            "subHints": [{"text": "Add 3 twice."}],
        },
    ]
    Image.new("RGB", (30, 20), "blue").save(figure := io.BytesIO(), "GIF")
    written = {name: json.dumps(value).encode() for name, value in (files | {"skillModel.json": skills}).items()}
    return written | {"content-pool/p2/figures/figure1.gif": figure.getvalue()}


def write_book(folder):
    for name, data in book_files().items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder
