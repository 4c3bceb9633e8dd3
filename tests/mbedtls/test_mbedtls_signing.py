"""Mbed TLS signs on the simulated RISC-V system, and the example's checks catch a bad run."""

from dataclasses import replace

import board_picorv32
import pytest
from c_tools import tool
from checks import R, S, check, openssl_accepts
from measure import main
from signer import Inverter, Signer, Signing
from system import Outcome, RunError

from xgcd.model import Design

# Of the cores that are wide enough, this is the quickest to build and to simulate.
CORE = Design(engine="sict", width=256, inverse_only=True)
ORDER = 0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551
IN_HARDWARE = Outcome(status=0, path=2, core_cycles=1, interrupts=0, cycles=9, result=0)
RIGHT = Signing(R, S, 99, [IN_HARDWARE] * 2)


@pytest.fixture
def _openssl():
    tool("openssl")


@pytest.mark.slow
@pytest.mark.usefixtures("_openssl")
def test_a_signature_with_the_peripheral(source, tmp_path):
    for name in ("verilator", "clang", "ld.lld", "ar"):
        tool(name)
    signing = Signer(CORE, tmp_path, source, board_picorv32.build).sign(Inverter.PERIPHERAL)
    check(signing, Inverter.PERIPHERAL, tmp_path)
    # Either library's software would take far longer.
    assert all(0 < each.core_cycles < each.cycles < 100_000 for each in signing.inversions)


@pytest.mark.usefixtures("_openssl")
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"inversions": [IN_HARDWARE]}, r"paths \[2\]"),
        ({"inversions": [IN_HARDWARE, replace(IN_HARDWARE, path=1)]}, r"paths \[2, 1\]"),
        ({"r": R ^ 1}, "OpenSSL rejects"),
        ({"s": S ^ 1 << 255}, "OpenSSL rejects"),
        ({"s": ORDER - S}, "not RFC 6979's"),  # It is a valid signature all the same.
    ],
)
def test_a_bad_signing_is_caught(tmp_path, change, message):
    assert openssl_accepts(R, S, tmp_path)
    with pytest.raises(RunError, match=message):
        check(replace(RIGHT, **change), Inverter.PERIPHERAL, tmp_path)


def test_a_verifier_that_accepts_anything_is_caught(tmp_path, monkeypatch):
    monkeypatch.setattr("checks.openssl_accepts", lambda *arguments: True)
    with pytest.raises(RunError, match="accepts a damaged"):
        check(RIGHT, Inverter.PERIPHERAL, tmp_path)


@pytest.mark.parametrize("version", [None, "3.6.4", "4.0.0"])
def test_another_source_is_refused(tmp_path, capsys, version):
    if version:
        (tmp_path / "library").mkdir()
        (tmp_path / "include/mbedtls").mkdir(parents=True)
        (tmp_path / "include/mbedtls/build_info.h").write_text(f'"Mbed TLS {version}"')
    assert main(["--source", str(tmp_path), "--build", str(tmp_path / "build")]) == 3
    assert "is not the source of Mbed TLS 3.6.5" in capsys.readouterr().err
