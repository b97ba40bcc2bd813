"""Recordings and drawings for tests, and a chapter whose question has both."""

import io

import numpy as np
import soundfile

GRAPH = """<svg xmlns="http://www.w3.org/2000/svg" width="400" height="200" viewBox="0 0 200 100">
<path d="M10 90H190M10 90V5" stroke="black" fill="none"/><path d="M10 80L180 20" stroke="blue"/>
<rect width="8" height="8" fill="red"/><text x="60" y="25" font-family="Arial" font-size="12">y = 2x ∈ ℝ</text></svg>"""
_QUESTIONS = """
[[question]]
id = "heard"
text = "Which is higher? ![a graph](media/graph.svg)"
shuffle = false
choices = [
  { text = "![](media/the-answer.wav)", correct = true },
  { text = "![Listen](media/low.ogg)" },
  { text = "![a line](media/graph.svg)" },
]
"""


def tone(seconds=0.5, hertz=440, format="WAV", rate=22_050, title=None):
    with soundfile.SoundFile(saved := io.BytesIO(), "w", rate, 1, format=format) as file:
        if title:
            file.title = title
        file.write(0.3 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * rate)) / rate))
    return saved.getvalue()


def pitch_and_length(data):
    samples, rate = soundfile.read(io.BytesIO(data))
    return round(np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples), -1), round(len(samples) / rate, 1)


def add_to(folder):
    """The chapter Listening, in grade 7."""
    (folder / "media").mkdir(exist_ok=True)
    (folder / "media/graph.svg").write_text(GRAPH)
    (folder / "media/the-answer.wav").write_bytes(tone(8, 880))
    (folder / "media/low.ogg").write_bytes(tone(0.5, 220, "OGG"))
    (folder / "questions/listening.toml").write_text(_QUESTIONS)
    with (folder / "chapters.csv").open("a") as table:
        table.write("listening,Listening,7,,pitch\n")


def publish_in(school):
    add_to(school.course_folder)
    school.cinq("import", school.course_folder, "--course", "sums")
    school.cinq("publish", "sums")
