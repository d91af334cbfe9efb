"""A fixture for tests that are about one failure, which a search for a second would only slow down."""

import pytest


@pytest.fixture
def first_failure_only(monkeypatch):
    monkeypatch.setattr("gridgraph.checker.investigation._MOST_LATER_SEARCHES", 0)
