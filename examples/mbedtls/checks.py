"""What must hold of a signature from the firmware, and of its inversions."""

from pathlib import Path

from signer import Inverter, Signing
from system import RunError

from xgcd.host.tools.installed import require_tool
from xgcd.host.tools.processes import run_process

# RFC 6979's example for P-256 and SHA-256, whose private key is in firmware/sign.c.
MESSAGE = b"sample"
R = 0xEFD48B2AACB6A8FD1140DD9CD45E81D69D2C877B56AAF991C34D0EA84EAF3716
S = 0xF7CB1C942D657C41D436C7A1B6E29F65F3E900DBB9AFF4064DC4AB2F843ACDA8
_PUBLIC_KEY = bytes.fromhex(
    "3059301306072a8648ce3d020106082a8648ce3d03010703420004"  # DER for a point on P-256
    "60fed4ba255a9d31c961eb74c6356d68c049b8923b61fa6ce669622e60f29fb6"
    "7903fe1008b8bc99a41ae9e95628bc64f2f1b20c2d7e9f5177a3c294d4462299"
)

#: One inversion turns the point k·G into affine coordinates, and the other is that of k.
INVERSIONS = 2


def check(signing: Signing, inverter: Inverter, folder: Path) -> None:
    """Raises ``RunError`` unless the signature is right and ``inverter`` did each inversion."""
    paths = [inversion.path for inversion in signing.inversions]
    if paths != (expected := [inverter.value] * INVERSIONS):
        raise RunError(f"the inversions took the paths {paths}, not {expected}")
    r, s = signing.r, signing.s
    if not openssl_accepts(r, s, folder):
        raise RunError(f"OpenSSL rejects the signature ({r:#x}, {s:#x})")
    if openssl_accepts(r, s ^ 1, folder):
        raise RunError("OpenSSL accepts a damaged signature")
    if (r, s) != (R, S):
        raise RunError(f"the signature ({r:#x}, {s:#x}) is not RFC 6979's")


def openssl_accepts(r: int, s: int, folder: Path) -> bool:
    """Whether ``(r, s)`` is a signature of the message. OpenSSL's files go into ``folder``."""
    integers = (_der(0x02, number.to_bytes(number.bit_length() // 8 + 1)) for number in (r, s))
    (folder / "signature.der").write_bytes(_der(0x30, b"".join(integers)))
    (folder / "key.der").write_bytes(_PUBLIC_KEY)
    (folder / "message").write_bytes(MESSAGE)
    openssl = require_tool("openssl", "`make setup-c`")
    options = ["-sha256", "-verify", "key.der", "-keyform", "DER", "-signature", "signature.der"]
    return not run_process([openssl, "dgst", *options, "message"], cwd=folder).returncode


def _der(tag: int, body: bytes) -> bytes:
    return bytes([tag, len(body)]) + body
