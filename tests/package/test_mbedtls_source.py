"""``make setup-c`` replaces only Mbed TLS's source, and only once it has a new copy."""

from importlib import import_module
from pathlib import Path
from subprocess import CalledProcessError

import pytest


def unpack_as(version, folder):
    for name in ("include/mbedtls", "library"):
        (folder / name).mkdir(parents=True)
    (folder / "LICENSE").write_text(version)
    return folder


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    module = import_module("mbedtls_source")
    monkeypatch.setattr(module, "mirrors", lambda: ["mirror"])
    monkeypatch.setattr(module, "unpack", lambda mirror, work: unpack_as("new", work / "source"))
    return module


def test_an_old_copy_is_replaced(script, tmp_path):
    folder = unpack_as("old", tmp_path / "mbedtls")
    script.install(folder)
    assert (folder / "LICENSE").read_text() == "new" and list(tmp_path.iterdir()) == [folder]


def test_it_stays_if_no_new_one_can_be_had(script, tmp_path, monkeypatch, capsys):
    def fail(mirror, work):
        raise CalledProcessError(100, "apt-get", stderr="no route")

    monkeypatch.setattr(script, "unpack", fail)
    script.install(folder := unpack_as("old", tmp_path / "mbedtls"))
    assert (folder / "LICENSE").read_text() == "old" and "no route" in capsys.readouterr().err


def test_a_folder_with_other_files_is_refused(script, tmp_path):
    notes = unpack_as("old", tmp_path / "mine") / "notes.txt"
    notes.touch()
    for path in (notes.parent, notes):
        with pytest.raises(SystemExit, match="name a new folder"):
            script.install(path)
    assert notes.exists()
