import sys

import pytest

from bidcheck.checks.values import limits


@pytest.fixture
def no_numba(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    monkeypatch.delitem(sys.modules, "bidcheck.checks.values.checker", raising=False)
    limits.why_no_checker.cache_clear()
    yield
    limits.why_no_checker.cache_clear()
