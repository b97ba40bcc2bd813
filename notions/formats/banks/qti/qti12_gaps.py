"""A QTI 1.2 item with several blanks, cut into an item for each."""

from copy import deepcopy
from xml.etree.ElementTree import Element, SubElement

from notions.formats.banks.qti.qti12_scoring import asked_for


def item_of_blank(source: Element, response: Element) -> Element:
    """The response alone, with the rules and the feedback that bear on it."""
    item, ident = Element("item"), response.get("ident")
    item.extend([*source.findall("itemmetadata"), *source.findall("itemfeedback")])
    SubElement(item, "presentation").append(deepcopy(response))
    rules = SubElement(item, "resprocessing")
    for rule in source.iterfind("resprocessing/respcondition"):
        tests = (test for condition in rule.findall("conditionvar") for test in asked_for(condition))
        if own := [test for test in tests if test.get("respident") == ident]:
            kept = SubElement(rules, "respcondition", rule.attrib)
            SubElement(kept, "conditionvar").extend(own)
            kept.extend([*rule.findall("setvar"), *rule.findall("displayfeedback")])
    return item
