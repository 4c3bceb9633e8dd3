"""Output files appear whole or not at all."""

import errno
import os
from pathlib import Path

import pytest

from xgcd.host import InputError
from xgcd.host.tools.files import whole_file, write_whole


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "core.v"
    path.write_text("old")
    return path


def test_the_file_changes_only_at_the_end_and_keeps_its_permissions(old):
    old.chmod(0o640)
    with whole_file(old) as draft:
        draft.write_text("new")
        assert old.read_text() == "old"
    assert (old.read_text(), old.stat().st_mode & 0o777) == ("new", 0o640)
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("name", ["core.v", "other.v"])
def test_an_interrupt_changes_nothing(old, name):
    with pytest.raises(KeyboardInterrupt), whole_file(old.with_name(name)) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


def test_a_link_is_followed(old):
    link = old.with_name("link.v")
    link.symlink_to(old.name)
    with whole_file(link) as draft:
        draft.write_text("new")
    assert link.is_symlink()
    assert old.read_text() == "new"


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        with whole_file(pipe) as draft:
            draft.write_text("new")
        assert reader.read() == "new"
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "empty name"),
        (".", "it names a folder"),
        ("new/", "it names a folder"),
        ("absent/core.v", "its folder does not exist"),
        ("core.v/core.v", "Not a directory"),
    ],
)
def test_a_bad_name_is_refused_before_any_work(old, monkeypatch, name, cause):
    monkeypatch.chdir(old.parent)
    with pytest.raises(InputError, match=cause):
        whole_file(name).__enter__()


def test_a_full_disk_names_the_file_and_keeps_the_old_one(old, monkeypatch):
    def fail(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fail)
    with pytest.raises(InputError, match=r"cannot write .*core\.v: No space left"):
        write_whole(old, "new")
    assert (old.read_text(), list(old.parent.iterdir())) == ("old", [old])
