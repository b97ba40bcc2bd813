"""The rows and files that some commands leave behind, to be put back for each test at a tenth of their cost."""

import shutil
from copy import deepcopy

from django.apps import apps
from django.db import transaction


class Snapshot:
    def __init__(self, files):
        """Takes the rows out of the database. Their keys stay used, so rows that a test adds never clash with them."""
        models = (each for each in apps.get_models(include_auto_created=True) if each.__module__.startswith("server."))
        self._rows = {model: rows for model in models if (rows := list(model._base_manager.order_by("pk").values()))}
        self._files = files
        with transaction.atomic():
            for model in self._rows:
                model._base_manager.all()._raw_delete("default")  # `delete` would stop at a protected row

    def restore(self, files):
        """Call it in a transaction. Times of creation are now."""
        for model, rows in self._rows.items():
            model._base_manager.bulk_create(model(**row) for row in deepcopy(rows))
        shutil.copytree(self._files, files, dirs_exist_ok=True)
