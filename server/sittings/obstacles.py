"""Whether the server can show the whole of a question."""

from notions.course.question import Question
from notions.course.release import Release
from notions.errors import Refused
from notions.formats.text.markdown import images_of


def obstacle_to_showing(release: Release, question: Question) -> str:
    """In words for the question's author; empty if there is none."""
    for name in (name for text in question.texts for name in images_of(text)):
        try:
            release.media(name)
        except (Refused, KeyError, OSError):
            return f"The server cannot read the image {name}."
    return ""
