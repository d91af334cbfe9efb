import gc
import os
import runpy
import secrets
from pathlib import Path

import effort
import pytest
from hypothesis import HealthCheck, settings


def pytest_addoption(parser):
    parser.addoption(
        "--seed",
        type=lambda word: secrets.randbits(32) if word == "fresh" else int(word),
        metavar="fresh|N",
        help="Run the property tests on a fresh seed, or on seed N. By default each has a fixed seed.",
    )
    parser.addoption("--without-posix", action="store_true", help="Hide the calls that Windows lacks.")


@pytest.hookimpl(tryfirst=True)  # Before Hypothesis's own plugin reads its options.
def pytest_configure(config):
    if hasattr(config, "workerinput"):
        config.option.seed = config.workerinput["seed"]
    if config.option.without_posix and hasattr(os, "fork"):
        folder = Path(__file__).with_name("without_posix")
        os.environ["PYTHONPATH"] = os.pathsep.join(
            [str(folder), *filter(None, [os.environ.get("PYTHONPATH")])]
        )
        runpy.run_path(str(folder / "sitecustomize.py"))
    effort.in_full = config.option.markexpr != "not slow"
    seed = config.option.seed
    if seed is not None:
        config.option.hypothesis_seed = str(seed)
    settings.register_profile(
        "gridgraph",
        derandomize=seed is None,
        print_blob=seed is not None,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("gridgraph")


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    """With -n, every worker gets the seed that the main process drew."""
    node.workerinput["seed"] = node.config.option.seed


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and not hasattr(os, "fork"):
        pytest.skip("this needs POSIX")


def pytest_collection_finish():
    """Otherwise each garbage collection walks every library and test, at times on a solver's clock."""
    gc.freeze()


def pytest_terminal_summary(terminalreporter, config):
    if config.option.seed is not None:
        terminalreporter.write_line(f"To repeat these property tests, use --seed {config.option.seed}")


@pytest.fixture
def shared():
    """The folder of outside test data, which a plain clone does not have."""
    folder = os.environ.get("GRIDGRAPH_SHARED")
    if not folder or not Path(folder).is_dir():
        pytest.skip("GRIDGRAPH_SHARED does not name a folder")
    return Path(folder).resolve()
