"""A command replaces only what it wrote itself."""

import hashlib

import pytest

from pagiclient import InputError
from pagiclient.outputs import drafts, write_output

RECORDING = b'{"format": "pagiclient-recording", "version": 1}\n'


def test_our_own_file_is_replaced_also_after_its_folder_has_moved(tmp_path):
    write_output(tmp_path / "a" / "Łódź.png", b"first")
    path = (tmp_path / "a").rename(tmp_path / "b") / "Łódź.png"
    write_output(path, b"second")
    assert path.read_bytes() == b"second"
    last = (tmp_path / "b/.pagi-written").read_text("utf-8").splitlines()[-1]
    assert last == f"{hashlib.sha256(b'second').hexdigest()}  Łódź.png"


@pytest.mark.parametrize("ours", [[], [b"edit"], [b"mine", b"later"]], ids=str)
def test_a_user_s_file_needs_force(tmp_path, ours):
    path = tmp_path / "page.html"
    write_output(tmp_path / "other.html", b"mine")
    for content in ours:
        write_output(path, content)
    path.write_bytes(b"mine")
    with pytest.raises(InputError, match=r"page\.html exists.*--force"):
        write_output(path, b"new")
    assert path.read_bytes() == b"mine"
    write_output(path, b"forced", force=True)
    write_output(path, b"new")
    assert path.read_bytes() == b"new"


def test_force_spares_a_recording(tmp_path):
    (path := tmp_path / "run.html").write_bytes(RECORDING)
    with pytest.raises(InputError, match="is a recording"):
        write_output(path, b"new", force=True)
    assert path.read_bytes() == RECORDING


def test_a_file_that_appears_during_the_work_is_spared(tmp_path):
    path = tmp_path / "slow.gif"
    with pytest.raises(InputError, match="exists"), drafts(path) as (draft,):  # noqa: PT012
        draft.write_bytes(b"new")
        path.write_bytes(b"mine")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [
        ("slow.gif", b"mine")
    ]
