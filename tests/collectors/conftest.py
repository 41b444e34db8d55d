import pytest


@pytest.fixture
def without_pictures(monkeypatch):
    """For a test of a report's words: drawing its plots and its player takes half of the time."""
    monkeypatch.setattr("collectors.reports.layout.as_markup", lambda figure, description: "")
    monkeypatch.setattr("collectors.playback.trials.MOST_TRIALS", 0)
