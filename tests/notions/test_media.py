import base64
import io
from dataclasses import replace

import pytest
from PIL import Image

from notions.course.compatibility import novelties
from notions.course.content import Reading
from notions.errors import Refused
from notions.formats import sounds, svg
from notions.formats.banks.from_html import to_markdown
from notions.formats.banks.gift.writer import write_gift
from notions.formats.banks.moodle.writer import write_moodle_xml
from notions.formats.banks.pictures import Images
from notions.formats.banks.reading import read_bank
from notions.formats.folder.reader import read_course
from notions.formats.folder.writer import folder_files
from notions.formats.media import content_type, kept_media
from notions.formats.release_writer import chapter_text
from notions.formats.text.markdown import images_of
from tests import recordings
from tests.notions.test_folder_writer import read_back
from tests.recordings import GRAPH, pitch_and_length, tone


def drawing(inside):
    return f'<svg xmlns:xlink="http://www.w3.org/1999/xlink" width="20" height="20">{inside}</svg>'.encode()


@pytest.mark.parametrize(
    ("format", "rate"), [("WAV", 44_100), ("WAV", 96_000), ("OGG", 22_050), ("FLAC", 8000), ("MP3", 44_100)]
)
def test_a_recording_is_kept_as_an_mp3_without_its_title(format, rate):
    given = tone(1, 440, format, rate, title="elephant")
    kept = kept_media(f"a.{format}", given)
    assert (b"elephant" in given, b"elephant" in kept) == (True, False)
    assert (content_type(kept), pitch_and_length(kept)) == ("audio/mpeg", (440, 1))
    assert kept_media("a.mp3", kept) == kept


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.mp3", b"<script>", "not a whole MP3"),
        ("a.mp3", b"\xff\xfb" + bytes(50), "not a whole MP3"),
        ("memo.m4a", b"\0\0\0 ftypM4A " + bytes(50), "Save it as MP3"),
        ("a.wav", tone(0), "not a whole MP3"),
        ("a.flac", tone(3, format="FLAC"), "minutes long"),
        ("a.wav", bytes(sounds.LARGEST_SOUND + 1), "over the limit of 10 MB"),
        ("a.png", tone(), "not a whole PNG"),
        ("a.svg", b"<svg ><g></svg>", "not a whole SVG"),
        ("a.svg", b'<!DOCTYPE svg [<!ENTITY a "b">]><svg >&a;</svg>', "entities"),
        ("a.svg", drawing("<foreignObject>words</foreignObject>"), "holds HTML"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(name, data, cause, monkeypatch):
    monkeypatch.setattr(sounds, "LONGEST_SOUND", 2)
    with pytest.raises(Refused, match=cause):
        kept_media(name, data)


def test_an_svg_is_drawn_with_its_words_at_twice_its_size():
    picture = Image.open(io.BytesIO(kept_media("a.svg", GRAPH.encode()))).convert("RGB")
    assert (picture.size, picture.getpixel((5, 5))) == ((800, 400), (255, 0, 0))
    assert (0, 0, 0) in {colour for _, colour in picture.crop((240, 50, 500, 105)).getcolors(1 << 20)}


@pytest.mark.parametrize(
    "inside",
    [
        '<image href="{path}"/>',
        '<image xlink:href="file://{path}"/>',
        '<image href="#/..{path}"/>',
        '<filter id="f"><feImage href="{path}"/></filter>',
        '<use href="{path}#a"/>',
        '<image href="data:image/svg+xml;base64,{nested}"/>',
    ],
)
def test_an_svg_that_names_a_file_is_refused(inside, tmp_path):
    Image.new("RGB", (20, 20), "red").save(path := tmp_path / "private.png")
    nested = base64.b64encode(drawing(f'<image href="{path}"/>')).decode()
    with pytest.raises(Refused, match="needs another file"):
        kept_media("a.svg", drawing(inside.format(path=path, nested=nested)))


def test_an_svg_may_hold_a_photo_and_reuse_its_own_parts():
    Image.new("RGB", (20, 20), "red").save(saved := io.BytesIO(), "PNG")
    address = f"data:image/png;base64,{base64.b64encode(saved.getvalue()).decode()}"
    photo = f'<image id="a" width="20" height="20" href="{address}"/>'
    png = kept_media("a.svg", drawing(f'<defs>{photo}</defs><use xlink:href="#a"/>'))
    assert Image.open(io.BytesIO(png)).convert("RGB").getpixel((9, 9)) == (255, 0, 0)


def test_an_svg_that_takes_too_long_is_refused(monkeypatch):
    monkeypatch.setattr(svg, "LONGEST_DRAWING", 0.5)
    noise = '<filter id="f"><feTurbulence baseFrequency="0.1" numOctaves="20"/></filter>'
    with pytest.raises(Refused, match="too intricate"):
        kept_media("a.svg", drawing(noise + '<rect width="20" height="20" filter="url(#f)"/>' * 20_000))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "questions").mkdir()
    (folder / "course.toml").write_text('title = "Music"')
    (folder / "chapters.csv").write_text("chapter,title,grade,prerequisites,expected\n")
    recordings.add_to(folder)
    return read_course(folder)


def test_a_folder_with_recordings_and_an_svg_goes_out_and_back_unchanged(course):
    assert sorted(course.media) == ["graph.svg.png", "low.ogg.mp3", "the-answer.wav.mp3"]
    assert read_back(folder_files(course)) == course


@pytest.mark.parametrize(("name", "write"), [("a.xml", write_moodle_xml), ("a.gift", write_gift)])
def test_recordings_go_out_to_moodle_and_back(course, tmp_path, name, write):
    written = write(course)
    (tmp_path / name).write_bytes(written if isinstance(written, bytes) else written.encode())
    bank = read_bank(tmp_path / name)
    high, low, _ = (choice.text for choice in bank.found[0].question.choices)
    assert [pitch_and_length(bank.media[images_of(text)[0]]) for text in (high, low)] == [(880, 8), (220, 0.5)]
    assert (high[:3], low[:9]) == ("![]", "![Listen]")


@pytest.mark.parametrize(
    "html",
    [
        '<audio controls><source src="dog.m4a"><source src="dog.wav?time=1">dog.wav</audio>',
        '<a href="dog.wav">dog.wav</a>',
        '<object type="audio/wav" data="dog.wav"></object>',
    ],
)
def test_a_banks_recording_comes_in_without_its_name(html):
    markdown = to_markdown(f"<p>Who is this? {html}</p>", Images(media := {}, {"dog.wav": tone()}.get))
    ((name, data),) = media.items()
    assert (markdown, "dog" in name, pitch_and_length(data)) == (f"Who is this? ![](media/{name})", False, (440, 0.5))


def test_an_svg_among_a_banks_html_is_drawn():
    markdown = to_markdown(f"<p>Read: {GRAPH}</p>", Images(media := {}))
    assert Image.open(io.BytesIO(media[images_of(markdown)[0]])).size == (800, 400)


def test_audio_keeps_a_release_from_older_apps_and_an_svg_does_not(course):
    (question,) = course.questions
    assert novelties(chapter_text([question], Reading())) == ("audio",)
    assert novelties(chapter_text([replace(question, choices=question.choices[2:])], Reading())) == ()
