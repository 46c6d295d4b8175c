import importlib
import sys

import pytest


@pytest.fixture
def imported(tmp_path, monkeypatch, new_workers):
    """Import a module of the test's folder, as a notebook would."""
    monkeypatch.syspath_prepend(tmp_path)
    yield lambda name: importlib.invalidate_caches() or importlib.import_module(name)
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]
