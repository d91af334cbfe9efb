import matplotlib.pyplot as plt
import pytest


@pytest.fixture
def command_folder(tmp_path, monkeypatch):
    """An empty working folder, and a window of a known size."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("LINES", "30")
    yield
    monkeypatch.undo()
    plt.close("all")
