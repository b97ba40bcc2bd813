"""Every word that staff's pages mark for translation has its French."""

import re

import pytest
from django.utils import translation

from server.infra.row_changes import Overtaken
from tests.mobile_app.catalogues import forms
from tests.server import catalogues


@pytest.mark.parametrize("area", catalogues.AREAS)
def test_each_message_is_translated_with_no_placeholder_of_its_own(area):
    french = catalogues.read(area)
    for message, context in catalogues.extracted(area):
        found = french.get(message, context)
        assert found, f"Run `make messages` for {message!r}"
        known = set(re.findall(r"%\(\w+\)", " ".join(forms(message))))
        assert all(form and set(re.findall(r"%\(\w+\)", form)) <= known for form in forms(found.string)), message


def test_a_refused_undo_is_in_french():
    with translation.override("fr"):
        assert str(Overtaken()).startswith("Cela ne peut plus être annulé")
