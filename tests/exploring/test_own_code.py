"""The user's files are told from the libraries', however Python is installed."""

import os
import site
import sys
import sysconfig

import pytest

from gridgraph.explorer import own_code
from gridgraph.explorer.own_code import is_users_file


@pytest.fixture(autouse=True)
def folders_found_afresh():
    own_code._library_folders.cache_clear()
    yield
    own_code._library_folders.cache_clear()


def test_an_environment_made_in_the_project_folder_on_windows(tmp_path, monkeypatch):
    packages = tmp_path / "Lib" / "site-packages"
    monkeypatch.setattr(site, "PREFIXES", [str(tmp_path)])
    monkeypatch.setattr(site, "getsitepackages", lambda: [str(tmp_path), str(packages)])
    assert is_users_file(str(tmp_path / "mine.py"))
    assert not is_users_file(str(packages / "theirs.py"))


def test_case_is_ignored_where_the_system_ignores_it(monkeypatch):
    monkeypatch.setattr(os.path, "normcase", str.lower)
    assert not is_users_file(own_code.__file__.upper())


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege")
def test_a_python_behind_a_link(tmp_path, monkeypatch):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "real")
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(tmp_path / "link"))
    found = [is_users_file(str(tmp_path / folder / "a.py")) for folder in ("link", "real", "really")]
    assert found == [False, False, True]
