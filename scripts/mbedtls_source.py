"""Unpacks the source of Mbed TLS 3.6, as its makers released it, from Debian 13. ``make`` runs it.

    mbedtls_source.py FOLDER

apt takes it from this system's Debian mirror and checks Debian's signature. It works in a
temporary folder, so it needs no root and leaves the system's lists of packages alone. The mirror
is the system's own because a build machine may reach no other. Without one, nothing is fetched.
"""

import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SUITE = "trixie"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
PARTS = ("include", "library", "LICENSE")


def mirrors() -> list[str]:
    """The archives from which apt takes packages for this system's own release."""
    if not shutil.which("apt-get"):
        return []
    system = platform.freedesktop_os_release()
    if system["ID"] != "debian":
        return []
    command = ["apt-get", "indextargets", "--no-release-info", "--format", "$(RELEASE) $(REPO_URI)"]
    targets = (line.split() for line in subprocess.check_output(command, text=True).splitlines())
    own = {system.get("VERSION_CODENAME"), "stable", "testing", "unstable", "sid"}
    return list(dict.fromkeys(mirror for release, mirror in targets if release in own))


def unpack(mirror: str, work: Path) -> Path:
    """The source's top folder, in ``work``. Raises ``CalledProcessError`` if a step fails."""
    (work / "lists" / "partial").mkdir(parents=True)
    entry = f"deb-src [signed-by={KEYRING}] {mirror} {SUITE} main\n"
    (work / "sources.list").write_text(entry, encoding="utf-8")
    settings = {
        "Dir::Etc::SourceList": work / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": work / "lists",
        "Dir::Cache": work,
    }
    apt = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]

    def run(*command: str | Path) -> None:
        subprocess.run(command, cwd=work, capture_output=True, text=True, check=True)

    run(*apt, "update", "--error-on=any")
    run(*apt, "source", "--download-only", "mbedtls")
    (archive,) = (path for path in work.glob("mbedtls_*.orig.tar.*") if path.suffix != ".asc")
    (work / "source").mkdir()
    run("tar", "-xf", archive, "-C", "source", "--strip-components=1", "--no-same-owner")
    return work / "source"


def is_replaceable(folder: Path) -> bool:
    """Whether it is absent, empty, or just what this script unpacks."""
    if not folder.exists():
        return True
    names = {path.name for path in folder.iterdir()}
    return not names or (names == set(PARTS) and (folder / "include" / "mbedtls").is_dir())


def install(folder: Path) -> None:
    """Leaves ``folder`` as it is, and says why, if the source cannot be had."""
    if folder.is_file() or not is_replaceable(folder):
        sys.exit(f"{folder} holds something other than Mbed TLS's source: name a new folder")
    reason = "this system has no Debian mirror"
    for mirror in mirrors():
        with tempfile.TemporaryDirectory(dir=folder.parent) as name:
            work = Path(name).resolve()
            try:
                source = unpack(mirror, work)
            except subprocess.CalledProcessError as error:
                reason = error.stderr.strip()
                continue
            (work / "kept").mkdir()
            for part in PARTS:
                (source / part).rename(work / "kept" / part)
            if folder.exists():
                folder.rename(work / "replaced")
            (work / "kept").rename(folder)
            return
    print(f"skipping Mbed TLS's source, and so its example's tests: {reason}", file=sys.stderr)


if __name__ == "__main__":
    install(Path(sys.argv[1]))
