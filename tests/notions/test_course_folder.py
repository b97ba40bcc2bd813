from pathlib import Path

import pytest
from PIL import Image

import server
from notions.authoring.gaps import advice
from notions.course.content import Settings
from notions.course.outline import Outline
from notions.formats.faults import BadFile
from notions.formats.folder.reader import read_course
from tests.builders import course, write_folder

HEAD = "# A comment\n[[question]]\nid = 'q'\n"
ASKED = f"{HEAD}text = 'Which?'\n"
KEY = "kind = 'short'\nanswer = 'x'\n"


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path, per_chapter=2)


def test_a_folder_reads_as_the_course_that_was_written(folder):
    for litter in ("questions/.DS_Store", "questions/adding.toml~", "lessons/Thumbs.db"):
        (folder / litter).write_bytes(b"\0")
    read, written = read_course(folder), course(per_chapter=2)
    assert (read.title, read.chapters, read.readings) == (written.title, written.chapters, written.readings)
    assert read.questions_by_chapter() == written.questions_by_chapter()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows_read_the_same(folder, encoding):
    title = "Géométrie élémentaire à l’école"
    header = f"title = '{title}'\n[settings]\nability = 'ML'\nlook_ahead = 1\n"
    (folder / "course.toml").write_text(header, encoding, newline="\r\n")
    (folder / "lessons/adding/1.md").write_text(f"# {title}\n\nDéjà vu.\n", encoding, newline="\r\n")
    read = read_course(folder)
    assert (read.title, read.settings) == (title, Settings(ability="ml", look_ahead=1))
    assert read.readings["adding"].lessons == (f"# {title}\n\nDéjà vu.",)


def test_lessons_come_in_number_order_with_their_images(folder):
    (folder / "media").mkdir()
    Image.new("L", (4, 4)).save(folder / "media/dot.png")
    (folder / "lessons/adding/10.md").write_text("![A dot](media/dot.png)")
    (folder / "lessons/adding/2.md").write_text("Two")
    read = read_course(folder)
    assert read.readings["adding"].lessons[1:] == ("Two", "![A dot](media/dot.png)")
    assert read.media == {"dot.png": (folder / "media/dot.png").read_bytes()}
    (folder / "media/dot.png").write_text("Not a picture")
    with pytest.raises(BadFile, match="not a whole PNG"):
        read_course(folder)


@pytest.mark.parametrize(
    ("body", "keys"),
    [
        ("kind = 'TrueFalse'\nanswer = false", ["False"]),
        ("kind = 'numeric'\nanswer = [0.1, '1/3', '1,500', 1e-7]", ["0.1", "1/3", "1500", "0.0000001"]),
        ("kind = 'short'\nanswer = ['ten', 10]", ["ten", "10"]),
        ("kind = 'multiple'\nchoices = [{text = 1, correct = true}, {text = 2, correct = true}]", ["1", "2"]),
        ("kind = 'matching'\npairs = [{prompt = 'a', match = 'x'}, {prompt = 'b', match = 'y'}]", ["a", "b"]),
    ],
)
def test_each_kind_gives_its_key(folder, body, keys):
    (folder / "questions/adding.toml").write_text(ASKED + body)
    assert [choice.text for choice in read_course(folder).questions[0].choices if choice.correct] == keys


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEAD + KEY, "“text” is missing"),
        (f"{ASKED}{KEY}explaination = 'x'", "“explaination” is not a known key"),
        (f"{ASKED}{KEY}notions = ['poetry']", "the notion “poetry”"),
        (f"{ASKED}{KEY}tolerance = 1", "tolerance"),
        (f"{ASKED}answer = 3", "gives its key in “choices”"),
        (f"{ASKED}choices = ['a', 'b']", "“choices 1” must be a table"),
        (ASKED + "choices = [{text = 'a'}, {text = 'b'}]", "no key"),
        (ASKED + "choices = [{text = 'a', correct = true}, {text = 'b', correct = true}]", "2 choices are marked"),
        (ASKED + "choices = [{text = 'a', correct = true}, {text = 'a'}]", "are the same"),
        (ASKED + "kind = 'matching'\npairs = [{prompt = 1, match = 3}, {prompt = 2, match = 3}]", "same match"),
        (f"{ASKED}kind = 'numeric'\nanswer = 'ten'", "the answer is “ten”"),
        (f"{ASKED}kind = 'truefalse'\nanswer = 'false'", "true or false"),
        (HEAD + KEY + r'text = "$\frac12$"', "single quotes"),
        (HEAD + KEY + r'text = "$a \neq b$"', "single quotes"),
        (HEAD + KEY + r"text = '$\frac{1$'", "cannot be drawn"),
        (f"{HEAD}{KEY}text = '![](gone.png)'", "“gone.png” is not in the media folder"),
        (f"{HEAD}{KEY}text = '{'*' * 100}a{'*' * 100}'", "nested"),
        (ASKED.replace("'q'", "'Adding-0'") + KEY, "already used at .*adding.toml, line 1"),
    ],
)
def test_a_bad_question_names_its_file_line_and_cause(folder, content, cause):
    (folder / "questions/times.toml").write_text(content)
    with pytest.raises(BadFile, match=f"times.toml, line 2: .*{cause}"):
        read_course(folder)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("course.toml", "", "“title” is missing"),
        ("course.toml", "title = 'T'\nlanguage = 'French'", "Use a code such as"),
        ("course.toml", "title = 'T'\n[settings]\npractice_target = 65", "practice_target"),
        ("notions.csv", "notion\nsums\nSums", "row 3: .*already used at row 2"),
        ("questions/adding.toml", "\n[[question]]\nid = q", "not valid TOML.*line 3"),
        ("questions/adding.toml", "[[questions]]", "“questions” is out of place"),
        ("questions/ading.toml", "", "“ading” is not a chapter"),
        ("questions/adding.txt", "", "is not read"),
        ("lessons/adding.md", "", "is not read"),
        ("lessons/adding/2.md", r"$\nonsense$", "cannot be drawn"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(folder, name, content, cause):
    (folder / name).write_text(content)
    with pytest.raises(BadFile, match=f"{name}.*{cause}"):
        read_course(folder)


@pytest.mark.parametrize(
    "names", [("course.toml", "notions.csv", "chapters.csv"), ("questions/adding.toml", "questions/times.toml")]
)
def test_faults_in_several_files_are_listed_together(folder, names):
    for name in names:
        (folder / name).write_text("?")
    with pytest.raises(BadFile) as refusal:
        read_course(folder)
    assert all(name in fault for name, fault in zip(names, refusal.value.faults, strict=True))


def test_the_sample_course_is_whole():
    sample = read_course(Path(server.__file__).parent / "run/demo/course")
    assert len(sample.chapters) >= 24
    assert {chapter.grade for chapter in sample.chapters} == {6, 7, 8, 9, 10}
    assert advice(Outline.of(sample)) == []
    questions = sample.questions_by_chapter()
    for chapter in sample.chapters:
        assert len(questions[chapter.id]) >= 15
        assert chapter.expected
        assert sample.readings[chapter.id].lessons
        assert sample.readings[chapter.id].essential
    assert [q.id for q in sample.questions if not (q.notions and q.explanation)] == []


def test_every_faulty_formula_is_listed(folder):
    question = '[[question]]\nid = "q{0}"\nkind = "numeric"\ntext = "$x_{0}^$"\nanswer = 1\nexplanation = "$y_{0}^$"\n'
    (folder / "questions/times.toml").write_text("".join(map(question.format, range(45))))
    with pytest.raises(BadFile) as refusal:
        read_course(folder)
    assert str(refusal.value).count("cannot be drawn") == 90
