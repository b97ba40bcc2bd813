"""A result in a student's words."""

from collections.abc import Mapping

from irt.strategy import Strategy
from notions.advice.recommendation import Suggestion, Why
from notions.course.content import Chapter
from notions.language import N_, _

CHAPTER_GONE = N_("This chapter is no longer part of the course.")
_HEADLINES = {
    Strategy.REVISION: N_("Time to revise"),
    Strategy.CONTINUATION: N_("Keep going"),
    Strategy.DEEPENING: N_("Ready to go deeper"),
}
_ADVICE = {
    Strategy.REVISION: N_("This one was tough. Going over what it builds on will make it easier."),
    Strategy.CONTINUATION: N_("You are getting there. More practice at this level will make it stick."),
    Strategy.DEEPENING: N_("You know this well. Try something that takes it further."),
}
# By strategy, and by whether the suggested chapter teaches the shared notion or only needs it.
_SHARED_NOTION = {
    (Strategy.REVISION, True): N_("Teaches “{notion}”, which you needed for this quiz."),
    (Strategy.REVISION, False): N_("More practice with “{notion}”, which you needed for this quiz."),
    (Strategy.CONTINUATION, True): N_("Works on “{notion}” at about the same level."),
    (Strategy.CONTINUATION, False): N_("Uses “{notion}” in another setting."),
    (Strategy.DEEPENING, True): N_("Takes “{notion}” further."),
    (Strategy.DEEPENING, False): N_("Builds on “{notion}”, which you have just practised."),
}
_FILLERS = {
    Why.HARDER: N_("Stay in this chapter, with harder questions."),
    Why.RETRY: N_("Have another go at this chapter."),
    Why.WENT_BADLY: N_("This one was hard last time. Give it another try."),
    Why.NEXT: N_("It is coming up in the course."),
    Why.EARLIER: N_("It comes earlier in the course, and is worth keeping fresh."),
    Why.SUGGESTED: N_("It follows on from your last quiz."),
}


def headline(strategy: Strategy) -> str:
    return _(_HEADLINES[strategy])


def advice(strategy: Strategy) -> str:
    return _(_ADVICE[strategy])


def plain_reason(why: Why) -> str:
    """For a suggestion that rests on no notion."""
    return _(_FILLERS[why])


def reason(
    suggestion: Suggestion, source: Chapter | None, strategy: Strategy | None, notion_titles: Mapping[str, str]
) -> str:
    """`source` and `strategy` are those of the result that made the suggestion."""
    if suggestion.why is Why.WEAK_NOTION:
        return _("The place to work on “{notion}”.").format(notion=notion_titles[suggestion.notions[0]])
    if suggestion.why is Why.SHARED_NOTIONS and strategy:
        taught = [notion for notion in suggestion.notions if notion in suggestion.chapter.expected]
        notion = (taught or suggestion.notions)[0]
        return _(_SHARED_NOTION[strategy, bool(taught)]).format(notion=notion_titles[notion])
    if suggestion.why is not Why.ESSENTIAL:
        return plain_reason(suggestion.why)
    if not source or suggestion.chapter.id == source.id:
        return _("The key points of this chapter, on one card.")
    return _("The summary card closest to “{chapter}”.").format(chapter=source.title)
