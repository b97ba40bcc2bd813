import pytest

from notions.formats.faults import BadFile
from server.courses.drafts import find_course
from server.releases.models import live_release
from server.releases.publishing import publish
from server.run.demo.school import import_course
from tests.builders import write_folder
from tests.fonts import square_font

pytestmark = pytest.mark.django_db

FONT = square_font("水火")


@pytest.fixture
def folder(tmp_path):
    folder = write_folder(tmp_path / "course", per_chapter=5)
    (folder / "media").mkdir()
    return folder


def name_font(folder, name, data):
    (folder / "course.toml").write_text(f'title = "Arithmetic"\nfont = "{name}"\n')
    if data:
        (folder / "media" / name).write_bytes(data)


def published(folder):
    import_course(folder, "sums")
    return publish(find_course("sums")).advice


def test_publishing_names_what_a_phone_cannot_draw_until_a_font_has_it(folder):
    (folder / "lessons/adding/1.md").write_text("Ж α ∈ → ∠ $x \\in A$ ✔\ufe0f and 水", "utf-8")
    for name, old, new in [("chapters.csv", "Squares", "火"), ("questions/times.toml", "Question times-3", "水")]:
        (folder / name).write_text((folder / name).read_text().replace(old, new), "utf-8")
    assert published(folder)[:-1] == [
        "A phone cannot draw 水 (U+6C34): lesson 1 of adding, question times-3.",
        "A phone cannot draw 火 (U+706B): the title of squares.",
    ]
    name_font(folder, "own.ttf", FONT)
    assert published(folder) == []
    release = live_release(find_course("sums")).open()
    assert release.part(release.contents.font) == FONT


def test_publishing_warns_of_right_to_left_text(folder):
    (folder / "lessons/adding/essential.md").write_text("مرحبا بكم في الدرس", "utf-8")
    (warning,) = published(folder)
    assert "Right-to-left" in warning
    assert "the Essential of adding" in warning


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("own.ttf", None, "not in the media folder"),
        ("../own.ttf", None, "not in the media folder"),
        ("own.woff", FONT, "not a .ttf or .otf"),
        ("own.ttf", b"words", "not a whole"),
        ("own.ttf", FONT[:-40], "not a whole"),
        ("own.ttf", FONT + bytes(10_000_000), "over the limit"),
    ],
    ids=["absent", "elsewhere", "web", "text", "cut", "large"],
)
def test_a_font_that_a_phone_could_not_use_is_refused(folder, name, data, cause):
    name_font(folder, name, data)
    with pytest.raises(BadFile, match=cause):
        import_course(folder, "sums")
