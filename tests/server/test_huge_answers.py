"""A small file that unpacks to more answers than memory holds."""

import gzip
import tracemalloc

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from notions.formats.faults import BadFile
from notions.formats.tables import answers_file
from server.infra.jobs import queue

TOO_MANY = "is over the limit of 5,000,000 answers. Split it."


def packed(header, row, millionths):
    """gzip reads members that follow one another as one file, so only a part need be packed."""
    return gzip.compress(header) + gzip.compress(row * (1_000_000 // len(row))) * millionths


LONG = packed(b"student,item,correct\n", b"a,q,1\n", 198)  # 33 million answers


@pytest.mark.parametrize("command", ["calibrate", "evaluate", "import-answers --course sums"])
def test_each_command_refuses_33_million_answers_without_holding_them(cinq, sums, tmp_path, command):
    (path := tmp_path / "answers.csv.gz").write_bytes(LONG)
    tracemalloc.start()
    try:
        assert TOO_MANY in cinq.refusal(*command.split(), path)
        assert tracemalloc.get_traced_memory()[1] < 100_000_000
    finally:
        tracemalloc.stop()


def test_the_page_refuses_them_too(admin):
    page = admin.post("/studio/sums/import/answers/", {"file": SimpleUploadedFile("a.csv.gz", LONG)}, follow=True)
    while queue.run_next():
        page = admin.get(page.wsgi_request.get_full_path(), follow=True)
    assert TOO_MANY in page.text


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (packed(b"student,q1,q2,q3,q4,q5,q6,q7,q8\n", b"a,1,0,1,0,1,0,1,0\n", 12), TOO_MANY),
        (packed(b"student,item,correct\r", b"a,q,1\r", 31), TOO_MANY),
        (packed(b"student,item,correct\n", b"a", 301), "is over the limit of 300 MB"),
    ],
    ids=["a column an item", "old Mac line ends", "one long line"],
)
def test_other_shapes_are_refused_as_well(tmp_path, content, words):
    (path := tmp_path / "answers.csv.gz").write_bytes(content)
    with pytest.raises(BadFile, match=words):
        answers_file.read_answers(path)
