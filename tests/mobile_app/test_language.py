import gettext
import re
from collections import Counter
from string import Formatter

import pytest

from mobile_app.screens.connection import megabytes
from notions.language import LOCALE, ngettext, use_language
from tests.mobile_app.catalogues import TRANSLATED, definitions, extracted, forms, read


def translations(language):
    return {message.id: forms(message.string) for message in read(language) if message.id}


def placeholders(text):
    return {name for _text, name, _format, _conversion in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_message_is_translated_with_its_placeholders_and_none_is_stale(language):
    translated = translations(language)
    assert translated.keys() == set(extracted()), "Run make messages."
    for message, texts in translated.items():
        assert all(text and placeholders(text) == placeholders(forms(message)[-1]) for text in texts), message


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_compiled_catalogue_says_what_its_source_does(language):
    compiled = gettext.translation("cinq", LOCALE, [language])._catalog
    meant = {
        message if isinstance(message, str) else (message[0], form): text
        for message, texts in translations(language).items()
        for form, text in enumerate(texts)
    }
    assert {key: text for key, text in compiled.items() if key} == meant, "Run make messages."


def test_no_message_is_defined_twice():
    assert [message for message, count in Counter(definitions()).items() if count > 1] == []


def test_french_keeps_its_typography():
    slips = re.compile(r"""['"“”]|(?<!\xa0)([;?!%»]|:(?!//))|«(?!\xa0)""")
    assert [text for texts in translations("fr").values() for text in texts if slips.search(text)] == []


def test_french_counts_nought_as_singular_and_writes_a_decimal_comma():
    use_language("fr")
    words = [ngettext("{count} day ago", "{count} days ago", count).format(count=count) for count in range(3)]
    assert words == ["Il y a 0 jour", "Il y a 1 jour", "Il y a 2 jours"]
    assert megabytes(2_400_000) == "2,4\xa0Mo"
