import os
from contextlib import ExitStack

import pytest
from page_user import PATIENCE, User


def skip_unless_required(reason):
    """`.ci/run` sets the variable, so that a missing browser cannot pass for a working page."""
    (pytest.fail if os.environ.get("GRIDGRAPH_REQUIRE_BROWSER") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def driver():
    """The tools that drive the page."""
    try:
        import jupyterlab  # noqa: F401
        import marimo  # noqa: F401

        from benchmarks import explorer
    except ImportError as error:
        skip_unless_required(f'{error}; run pip install -e ".[browser]"')
    return explorer


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request, driver, downloads):
    if driver.program_of(request.param) is None:
        skip_unless_required(f"there is no {request.param.title()} on the PATH")
    with driver.launched(request.param, downloads) as browser:
        yield browser


@pytest.fixture
def page(browser, driver):
    with browser.new_page(viewport=driver.LAPTOP) as page:
        page.set_default_timeout(PATIENCE * 1000)
        yield page


@pytest.fixture
def user(page, driver, downloads):
    return User(page, driver, downloads)


@pytest.fixture
def visit(user, page, driver, tmp_path):
    """Open the explorer on a map. The page must raise no error, and load nothing from elsewhere."""
    errors, addresses = [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("request", lambda request: addresses.append(request.url))
    with ExitStack() as servers:

        def visit(text=None, *options):
            if text is not None:
                (tmp_path / "map.txt").write_text(text)
                options = (tmp_path / "map.txt", *options)
            page.goto(servers.enter_context(driver.serving(*options)))
            driver.wait_until_drawn(page)
            return user

        yield visit
    assert errors == []
    assert [address for address in addresses if not address.startswith(page.url)] == []


@pytest.fixture(autouse=True)
def drafts_folder(tmp_path_factory, monkeypatch):
    """No test may see or displace the drafts of whoever runs it."""
    folder = tmp_path_factory.mktemp("drafts")
    monkeypatch.setenv("GRIDGRAPH_DRAFTS", str(folder))
    return folder
