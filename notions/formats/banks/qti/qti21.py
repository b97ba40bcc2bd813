"""An item of QTI 2.1. Those of 2.0 and 2.2 differ in nothing that is read here."""

from xml.etree.ElementTree import Element

from notions.course.question import Choice
from notions.errors import Refused
from notions.formats.banks.checking import ANY_CAPITALS, BLANK
from notions.formats.banks.from_html import to_feedback, to_markdown, to_plain
from notions.formats.banks.pictures import Images
from notions.formats.banks.qti.item import (
    ESSAY,
    LOST_FEEDBACK,
    NO_QUESTION,
    ORDERING,
    SEVERAL_PARTS,
    QtiItem,
    inner_html,
)
from notions.formats.banks.qti.numbers import numeric_key
from notions.formats.banks.qti.qti21_scoring import note_loose_tests, right_ranges, right_values

_FEEDBACK = ("feedbackInline", "feedbackBlock")
_UNSHOWN = (*_FEEDBACK, "endAttemptInteraction", "unshown")
_REFUSED = {
    **dict.fromkeys(("extendedTextInteraction", "uploadInteraction", "drawingInteraction"), ESSAY),
    **dict.fromkeys(("orderInteraction", "graphicOrderInteraction"), ORDERING),
    "gapMatchInteraction": SEVERAL_PARTS,
    "associateInteraction": "it pairs the members of one list, where a matching question has two.",
}
_CHOICES = {"choiceInteraction": "simpleChoice", "inlineChoiceInteraction": "inlineChoice"}
_IN_THE_LINE = ("inlineChoiceInteraction", "textEntryInteraction")
_GENERAL = ("general", "solution", "explanation")


def read_item(source: Element, images: Images) -> QtiItem:
    if (body := source.find("itemBody")) is None:
        raise Refused("it has no text.")
    if source.get("adaptive") == "true" or source.find("templateProcessing/*") is not None:
        raise Refused("it changes from one attempt to the next, so it has no single key.")
    interaction = _interaction(body)
    declared = (
        d for d in source.findall("responseDeclaration") if d.get("identifier") == interaction.get("responseIdentifier")
    )
    declaration = next(declared, Element("responseDeclaration"))
    item, feedback = QtiItem(images), _feedback(source)
    if interaction.tag in _CHOICES:
        _choose(item, interaction, right_values(source, declaration, item.notes), declaration, feedback)
    elif interaction.tag == "matchInteraction":
        _match(item, interaction, right_values(source, declaration, item.notes))
    elif declaration.get("baseType") in ("float", "integer"):
        item.kind = "numeric"
        item.choices, item.tolerance = numeric_key(right_ranges(source, declaration, item.notes), item.notes)
    else:
        item.kind = "short"
        item.choices = [Choice(each, True) for each in right_values(source, declaration, item.notes)]
        note_loose_tests(source, item.notes)
        if any(test.get("caseSensitive") == "true" for test in source.iter()):
            item.notes.append(ANY_CAPITALS)
    hints = [feedback.pop(name) for name in list(feedback) if "hint" in name.lower() and not name.endswith(" hidden")]
    item.hints = tuple(filter(None, (to_feedback(html, images, item.notes) for html in hints)))
    general = [feedback.pop(name) for name in list(feedback) if any(word in name.lower() for word in _GENERAL)]
    item.explanation = to_feedback("".join(general), images, item.notes)
    if feedback:
        item.notes.append(LOST_FEEDBACK)
    item.text = to_markdown(_stem(body, interaction), images)
    return item


def _interaction(body: Element) -> Element:
    found = [each for each in body.iter() if each.tag.endswith("Interaction") and each.tag not in _UNSHOWN]
    if len(found) != 1:
        raise Refused(SEVERAL_PARTS if found else NO_QUESTION)
    if (tag := found[0].tag) not in (*_CHOICES, "matchInteraction", "textEntryInteraction", "sliderInteraction"):
        raise Refused(_REFUSED.get(tag, f"it is a {tag[:40]}, which Cinq has no kind of question for."))
    return found[0]


def _feedback(source: Element) -> dict[str, str]:
    """Feedback as HTML, by identifier. Feedback inside a choice is left out: it is read with that choice."""
    found: dict[str, str] = {}
    in_choices = {each for choice in source.iter("simpleChoice") for each in choice.iter()}
    for tag in ("modalFeedback", *_FEEDBACK):
        for each in (each for each in source.iter(tag) if each not in in_choices):
            name = each.get("identifier", "") + ("" if each.get("showHide", "show") == "show" else " hidden")
            found[name] = f"{found.get(name, '')}<div>{inner_html(each)}</div>"
    return found


def _choose(
    item: QtiItem, interaction: Element, right: list[str], declaration: Element, feedback: dict[str, str]
) -> None:
    options = interaction.findall(_CHOICES[interaction.tag])
    names = [option.get("identifier", "") for option in options]
    if len(set(names)) < len(names) or not set(right) <= set(names):
        raise Refused("its key does not name exactly the choices that it has.")
    choices, keys = [], set(right)
    for name, option in zip(names, options, strict=True):
        own = (each for each in option.iter() if each.tag in _FEEDBACK and each.get("showHide") != "hide")
        html = "".join(map(inner_html, own)) + feedback.pop(name, "")
        said = html and to_feedback(html, item.images, item.notes)
        choices.append(Choice(to_markdown(inner_html(option, _UNSHOWN), item.images), name in keys, said))
    item.offer(choices, several=declaration.get("cardinality") == "multiple" and interaction.get("maxChoices") != "1")
    if interaction.get("shuffle", "").lower() == "false" or any(each.get("fixed") == "true" for each in options):
        item.shuffle = False


def _match(item: QtiItem, interaction: Element, right: list[str]) -> None:
    sides = [
        {each.get("identifier", ""): to_markdown(inner_html(each, _UNSHOWN), item.images) for each in side}
        for side in interaction.findall("simpleMatchSet")
    ]
    links = [link for link in map(str.split, right) if len(link) == 2]
    if len(sides) != 2 or len(links) < len(right) or not all(a in sides[0] and b in sides[1] for a, b in links):
        raise Refused("its key does not name exactly the choices that it has.")
    if len(dict(links)) < len(links):  # groups on the left, and their members on the right
        sides, links = sides[::-1], [link[::-1] for link in links]
    if len(matches := dict(links)) < len(links):
        raise Refused("one of its prompts has several matches, and in Cinq each has one.")
    pairs = [(text, sides[1][matches[name]]) for name, text in sides[0].items() if name in matches]
    item.match(pairs, unused=sum(map(len, sides)) - len(matches) - len(set(matches.values())))


def _stem(body: Element, interaction: Element) -> str:
    """The body, with the interaction's prompt or a blank in its place. It changes the tree."""
    prompt = interaction.find("prompt")
    tag, tail = interaction.tag, interaction.tail
    interaction.clear()
    interaction.tag, interaction.text, interaction.tail = (
        ("span", BLANK, tail) if tag in _IN_THE_LINE else ("div", "", tail)
    )
    for rubric in body.iter("rubricBlock"):
        rubric.tag = "div" if "candidate" in rubric.get("view", "").split() else "unshown"
    if prompt is not None and not _repeats(prompt, body):
        interaction.text = prompt.text
        interaction.extend(prompt)
    return inner_html(body, _UNSHOWN)


def _repeats(prompt: Element, body: Element) -> bool:
    """Whether the prompt repeats the whole body, as some exporters write it."""
    words = "".join("".join(body.itertext()).split())
    return bool(words) and not len(prompt) and words == "".join(to_plain(prompt.text or "").split())
