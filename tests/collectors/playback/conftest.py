import pytest

from collectors.playback.clips import Clip
from collectors.playback.filming import film
from collectors.playback.spans import Span, read_contents


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


@pytest.fixture
def whole():
    """A recording's clip, with the picture after every frame."""

    def whole(path, **options):
        contents = read_contents(path)
        clip = Clip(Span(0, contents.batches), interval=1e-4, **options)
        return next(film(path, contents, [clip], lambda done, total: None))

    return whole
