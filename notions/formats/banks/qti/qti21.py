"""An item of QTI 2.1. Those of 2.0 and 2.2 differ in nothing that is read here."""

from xml.etree.ElementTree import Element, SubElement

from notions.course.marking import Marking
from notions.course.question import Choice
from notions.errors import Refused
from notions.formats.banks.checking import BLANK
from notions.formats.banks.from_html import to_feedback, to_markdown, to_plain
from notions.formats.banks.gaps import place_of_gap
from notions.formats.banks.pictures import Images
from notions.formats.banks.qti.item import (
    ESSAY,
    LOST_FEEDBACK,
    NO_QUESTION,
    SEVERAL_PARTS,
    QtiItem,
    inner_html,
)
from notions.formats.banks.qti.numbers import numeric_key
from notions.formats.banks.qti.qti21_scoring import note_loose_tests, right_ranges, right_values
from notions.formats.question_rules import MOST_GAPS

_FEEDBACK = ("feedbackInline", "feedbackBlock")
_UNSHOWN = (*_FEEDBACK, "endAttemptInteraction", "unshown")
_REFUSED = {
    **dict.fromkeys(("extendedTextInteraction", "uploadInteraction", "drawingInteraction"), ESSAY),
    "associateInteraction": "it pairs the members of one list, where a matching question has two.",
}
_CHOICES = {"choiceInteraction": "simpleChoice", "inlineChoiceInteraction": "inlineChoice"}
_IN_THE_LINE = ("inlineChoiceInteraction", "textEntryInteraction")
_OTHER_KINDS = (
    "matchInteraction",
    "textEntryInteraction",
    "sliderInteraction",
    "orderInteraction",
    "gapMatchInteraction",
)
_GENERAL = ("general", "solution", "explanation")


def read_item(source: Element, images: Images) -> QtiItem:
    if (body := source.find("itemBody")) is None:
        raise Refused("it has no text.")
    if source.get("adaptive") == "true" or source.find("templateProcessing/*") is not None:
        raise Refused("it changes from one attempt to the next, so it has no single key.")
    interactions, item, feedback = _interactions(body), QtiItem(images), _feedback(source)
    if len(interactions) > 1:
        for number, interaction in enumerate(interactions, 1):
            item.gaps.append(gap := QtiItem(images, notes=item.notes))
            _read_key(gap, _rules_for(source, interaction), interaction, {})
            _leave(interaction, place_of_gap(number))
    else:
        _read_key(item, source, interactions[0], feedback)
    hints = [feedback.pop(name) for name in list(feedback) if "hint" in name.lower() and not name.endswith(" hidden")]
    item.hints = tuple(filter(None, (to_feedback(html, images, item.notes) for html in hints)))
    general = [feedback.pop(name) for name in list(feedback) if any(word in name.lower() for word in _GENERAL)]
    item.explanation = to_feedback("".join(general), images, item.notes)
    if feedback:
        item.notes.append(LOST_FEEDBACK)
    item.text = to_markdown(inner_html(_shown(body), _UNSHOWN) if item.gaps else _stem(body, interactions[0]), images)
    return item


def read_stimulus(body: Element, images: Images) -> str:
    """A passage: the body of a stimulus, or a rubric for the candidate."""
    return to_markdown(inner_html(body, _UNSHOWN), images)


def _read_key(item: QtiItem, source: Element, interaction: Element, feedback: dict[str, str]) -> None:
    declared = (
        d for d in source.findall("responseDeclaration") if d.get("identifier") == interaction.get("responseIdentifier")
    )
    declaration = next(declared, Element("responseDeclaration"))
    if interaction.tag in _CHOICES:
        _choose(item, interaction, right_values(source, declaration, item.notes), declaration, feedback)
    elif interaction.tag == "matchInteraction":
        _match(item, interaction, right_values(source, declaration, item.notes))
    elif interaction.tag == "orderInteraction":
        item.order(_labels(item, interaction, "simpleChoice"), right_values(source, declaration, item.notes))
    elif interaction.tag == "gapMatchInteraction":
        _fill(item, interaction, right_values(source, declaration, item.notes))
    elif declaration.get("baseType") in ("float", "integer"):
        item.kind = "numeric"
        item.choices, item.tolerance = numeric_key(right_ranges(source, declaration, item.notes), item.notes)
    else:
        item.kind = "short"
        item.choices = [Choice(each, True) for each in right_values(source, declaration, item.notes)]
        note_loose_tests(source, item.notes)
        if any(test.get("caseSensitive") == "true" for test in source.iter()):
            item.marking = Marking(case=True)


def _interactions(body: Element) -> list[Element]:
    """One, or several that are gaps in the text."""
    found = [each for each in body.iter() if each.tag.endswith("Interaction") and each.tag not in _UNSHOWN]
    if 1 < len(found) <= MOST_GAPS and all(each.tag in _IN_THE_LINE for each in found):
        return found
    if len(found) != 1:
        raise Refused(SEVERAL_PARTS if found else NO_QUESTION)
    if (tag := found[0].tag) not in (*_CHOICES, *_OTHER_KINDS):
        raise Refused(_REFUSED.get(tag, f"it is a {tag[:40]}, which Cinq has no kind of question for."))
    return found


def _rules_for(source: Element, interaction: Element) -> Element:
    """The item with only those of its rules that test this response and no other."""
    item, name = Element(source.tag), interaction.get("responseIdentifier")
    item.extend(source.findall("responseDeclaration"))
    others = {each.get("identifier") for each in item} - {name}
    for rule in source.iterfind("responseProcessing/*"):
        if not any(each.get("identifier") in others for each in rule.iter("variable")):
            SubElement(item, "responseProcessing").append(rule)
    return item


def _labels(item: QtiItem, interaction: Element, tag: str) -> dict[str, str]:
    return {
        each.get("identifier", ""): to_markdown(inner_html(each, _UNSHOWN), item.images)
        for each in interaction.iter(tag)
    }


def _fill(item: QtiItem, interaction: Element, right: list[str]) -> None:
    """Words that are dragged into a text. It changes the tree."""
    words, places = _labels(item, interaction, "gapText"), list(interaction.iter("gap"))
    if not 0 < len(places) <= MOST_GAPS:
        raise Refused(f"it must have from 1 to {MOST_GAPS} gaps.")
    for number, place in enumerate(places, 1):
        keys = {text for name, text in words.items() if f"{name} {place.get('identifier')}" in right}
        item.gaps.append(QtiItem(item.images, choices=[Choice(text, text in keys) for text in words.values()]))
        _leave(place, place_of_gap(number))
    for each in interaction.iter():
        each.tag = {"gapText": "unshown", "prompt": "p", "gapMatchInteraction": "div"}.get(each.tag, each.tag)


def _leave(element: Element, words: str, tag: str = "span") -> None:
    """Puts the words in the element's place."""
    tail = element.tail
    element.clear()
    element.tag, element.text, element.tail = tag, words, tail


def _shown(body: Element) -> Element:
    for rubric in body.iter("rubricBlock"):
        rubric.tag = "div" if is_for_students(rubric) else "unshown"
    return body


def is_for_students(rubric: Element) -> bool:
    return "candidate" in rubric.get("view", "").split()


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
    _leave(interaction, *((BLANK, "span") if interaction.tag in _IN_THE_LINE else ("", "div")))
    _shown(body)
    if prompt is not None and not _repeats(prompt, body):
        interaction.text = prompt.text
        interaction.extend(prompt)
    return inner_html(body, _UNSHOWN)


def _repeats(prompt: Element, body: Element) -> bool:
    """Whether the prompt repeats the whole body, as some exporters write it."""
    words = "".join("".join(body.itertext()).split())
    return bool(words) and not len(prompt) and words == "".join(to_plain(prompt.text or "").split())
