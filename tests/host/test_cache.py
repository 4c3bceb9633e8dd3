"""The cache, under concurrent runs, interrupts and damage."""

import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from xgcd.host.errors import ToolError
from xgcd.host.tools.cache import cache_folder, cached

# Reports its steps on standard output, and finishes its build only when its input ends.
CLIENT = """
import filelock, sys
from xgcd.host.tools.cache import cached

def announced(path, lock=filelock.FileLock):
    print("locking", flush=True)
    return lock(path)

def build(folder, log):
    (folder / "product").write_text("half")
    print("building", flush=True)
    sys.stdin.read()
    (folder / "product").write_text("whole")

filelock.FileLock = announced
print((cached("thing", ["input"], build) / "product").read_text())
"""


@pytest.fixture(autouse=True)
def root(tmp_path, monkeypatch):
    monkeypatch.setenv("XGCD_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def start_client():
    """Starts a process, and returns it once it has reported the given steps."""
    clients = []

    def start(*steps):
        client = subprocess.Popen(
            [sys.executable, "-c", CLIENT],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        clients.append(client)
        assert [client.stdout.readline().strip() for _ in steps] == list(steps)
        return client

    yield start
    for client in clients:
        with client:
            client.kill()


class Builder:
    def __init__(self):
        self.calls = 0

    def __call__(self, folder, log):
        self.calls += 1
        (folder / "product").write_text("whole")
        (folder / "product").chmod(0o755)


def folders(root):
    return [path for path in root.iterdir() if path.is_dir()]


def test_each_distinct_input_is_built_once():
    build = Builder()
    keys = [("thing", ["a", "b"]), ("thing", ["ab"]), ("thing", ["b", "a"]), ("other", ["ab"])]
    entries = [cached(kind, inputs, build) for kind, inputs in keys]
    assert [cached(kind, inputs, build) for kind, inputs in keys] == entries
    assert build.calls == len(set(entries)) == len(keys)


def test_concurrent_runs_share_one_build(start_client):
    first = start_client("locking", "building")
    others = [start_client("locking") for _ in range(3)]
    assert [client.communicate()[0] for client in (first, *others)] == ["whole\n"] * 4


def test_a_build_does_not_hold_up_other_entries(start_client):
    start_client("locking", "building")
    assert (cached("thing", ["another input"], Builder()) / "product").exists()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_waiting_run_takes_over_from_a_stopped_one(start_client, root, stop):
    first = start_client("locking", "building")
    second = start_client("locking")
    first.send_signal(stop)
    assert first.wait() == -stop
    assert second.communicate()[0] == "building\nwhole\n"
    assert len(folders(root)) == 1


def test_an_interrupt_leaves_no_folder(start_client, root):
    client = start_client("locking", "building")
    client.send_signal(signal.SIGINT)
    client.wait()
    assert folders(root) == []


def replace_with_file(entry):
    shutil.rmtree(entry)
    entry.write_text("")


DAMAGE = {
    "truncated": lambda entry: (entry / "product").write_text(""),
    "altered": lambda entry: (entry / "product").write_text("whale"),
    "file gone": lambda entry: (entry / "product").unlink(),
    "not executable": lambda entry: (entry / "product").chmod(0o644),
    "digest gone": lambda entry: (entry / "digest").unlink(),
    "not a folder": replace_with_file,
    "cache gone": lambda entry: shutil.rmtree(entry.parent),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_built_again(root, damage):
    build = Builder()
    DAMAGE[damage](cached("thing", [], build))
    entry = cached("thing", [], build)
    assert (build.calls, (entry / "product").read_text()) == (2, "whole")
    assert folders(root) == [entry]


def test_a_failed_build_keeps_its_log_until_one_succeeds(root):
    def fail(folder, log):
        (folder / "product").write_text("half")
        log.write_text("the cause")
        raise ToolError("it failed", log)

    with pytest.raises(ToolError) as failure:
        cached("thing", [], fail)
    assert failure.value.log.read_text() == "the cause"
    assert folders(root) == []
    assert (cached("thing", [], Builder()) / "product").read_text() == "whole"
    assert not failure.value.log.exists()


def test_an_unusable_folder_names_the_way_out(root):
    root.write_text("")
    with pytest.raises(ToolError, match="XGCD_CACHE chooses another folder"):
        cached("thing", [], Builder())


def test_the_default_folder(monkeypatch):
    monkeypatch.delenv("XGCD_CACHE")
    monkeypatch.setenv("HOME", "/home/someone")
    monkeypatch.setenv("XDG_CACHE_HOME", "/scratch")
    assert cache_folder() == Path("/scratch/xgcd")
    monkeypatch.setenv("XDG_CACHE_HOME", "relative")
    assert cache_folder() == Path("/home/someone/.cache/xgcd")
