"""A result in a student's words."""

from collections.abc import Mapping

from irt.strategy import Strategy
from notions.course import Chapter
from notions.recommendation import Suggestion, Why

HEADLINES = {
    Strategy.REVISION: "Time to revise",
    Strategy.CONTINUATION: "Keep going",
    Strategy.DEEPENING: "Ready to go deeper",
}
ADVICE = {
    Strategy.REVISION: "This one was tough. Going over what it builds on will make it easier.",
    Strategy.CONTINUATION: "You are getting there. More practice at this level will make it stick.",
    Strategy.DEEPENING: "You know this well. Try something that takes it further.",
}
# By strategy, and by whether the suggested chapter teaches the shared notion or only needs it.
_SHARED_NOTION = {
    (Strategy.REVISION, True): "Teaches “{notion}”, which you needed for this quiz.",
    (Strategy.REVISION, False): "More practice with “{notion}”, which you needed for this quiz.",
    (Strategy.CONTINUATION, True): "Works on “{notion}” at about the same level.",
    (Strategy.CONTINUATION, False): "Uses “{notion}” in another setting.",
    (Strategy.DEEPENING, True): "Takes “{notion}” further.",
    (Strategy.DEEPENING, False): "Builds on “{notion}”, which you have just practised.",
}
_FILLERS = {
    Why.HARDER: "Stay in this chapter, with harder questions.",
    Why.RETRY: "Have another go at this chapter.",
    Why.WENT_BADLY: "This one was hard last time. Give it another try.",
    Why.NEXT: "It comes next in the course.",
    Why.EARLIER: "It comes earlier in the course, and is worth keeping fresh.",
}


def reason(suggestion: Suggestion, source: Chapter, strategy: Strategy, notion_titles: Mapping[str, str]) -> str:
    if suggestion.why is Why.SHARED_NOTIONS:
        taught = [notion for notion in suggestion.notions if notion in suggestion.chapter.expected]
        notion = (taught or suggestion.notions)[0]
        return _SHARED_NOTION[strategy, bool(taught)].format(notion=notion_titles[notion])
    if suggestion.why is not Why.ESSENTIAL:
        return _FILLERS[suggestion.why]
    if suggestion.chapter.id == source.id:
        return "The key points of this chapter, on one card."
    return f"The summary card closest to “{source.title}”."
