"""Building the polynomial code for each vector layer, calling it, and FLINT's answers."""

import functools
import platform
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pytest
from c_tools import DRIVER, build_program, emulator, shared_library, tool
from flint import nmod_poly

from xgcd.host.tools.programs import tool_environment

TESTS = DRIVER / "tests"
OK, NO_INVERSE, BAD_OPERAND, BAD_ARGUMENT, TOO_WIDE, NO_DEVICE, _, TIMEOUT = range(8)
NO_PATH, SOFTWARE, HARDWARE = range(3)
ABSENT, WORKING, FAILING = range(3)  # As in poly_stand_in.h.
MAX_DEGREE, MAX_PRIME = 1277, 8191
SNTRUP = {653: 4621, 761: 4591, 857: 5167, 953: 6343, 1013: 7177, 1277: 7879}

LAYERS = {
    "portable": ["-DXGCD_PORTABLE"],
    "SSE2": [],
    "AVX2": ["-mavx2"],
    "NEON": ["--target=aarch64-linux-gnu", "-fno-stack-protector"],
}
_BARE = ["-ffreestanding", "-nostdlib", "-static", "-fuse-ld=lld"]
_SOURCES = "$(filter-out %_device.c,$(wildcard src/poly/*.c src/scrub_*.c)) src/arguments.c"


def runner(layer):
    """What goes before a program of this layer on the command line. It may skip the test."""
    if layer == "NEON":
        return [emulator("aarch64")]
    if layer != "portable" and platform.machine() != "x86_64":
        pytest.skip(f"{layer} needs an x86-64 processor")
    if layer == "AVX2" and "avx2" not in _processor():
        pytest.skip("this processor does not list AVX2")
    return []


@functools.cache
def _processor():
    description = Path("/proc/cpuinfo")
    return description.read_text(encoding="utf-8").split() if description.exists() else []


def build(output, sources, compiler, layer, flags, link_flags=()):
    """The command for a program that has the software of this layer, and a stand-in for the driver.

    A file in ``sources`` that defines a function of the library takes the place of the library's.
    """
    before = runner(layer)
    flags = [*LAYERS[layer], *flags]
    library = shared_library(compiler, *flags, SOURCES=_SOURCES)
    inputs = [TESTS / name for name in (*sources, "standard_io.c", "poly_stand_in.c")]
    bare = _BARE if layer == "NEON" else []
    return [
        *before,
        build_program(output, compiler, [*inputs, library], [*flags, *bare, *link_flags]),
    ]


@dataclass
class Call:
    """A call of xgcd_poly_invert. ``a_at`` and ``out_at`` are places in ``memory``, or -1."""

    degree: int
    prime: int
    length: int
    memory: list
    a_at: int
    out_at: int
    with_ring: bool = True
    with_report: bool = True
    device: int = ABSENT

    def pack(self):
        header = [self.degree, self.prime, self.length, self.a_at, self.out_at]
        header += [self.with_ring, self.with_report, self.device, len(self.memory)]
        return struct.pack(f"=9i{len(self.memory)}h", *header, *self.memory)

    def memory_with(self, out):
        """What the memory should hold after a call that gives ``out``."""
        return self.memory[: self.out_at] + out + self.memory[self.out_at + len(out) :]


class Reply(NamedTuple):
    status: int
    report: tuple
    memory: list
    leaks: int = 0


def plain_call(degree, prime, a, **options):
    """A call whose ``out`` lies before ``a``, with a guard on either side."""
    return Call(degree, prime, len(a), [12345] * (degree + 2) + list(a), degree + 2, 1, **options)


def exchange(command, calls):
    """The reply to each call, from a build of poly_calls.c."""
    data = b"".join(call.pack() for call in calls)
    done = subprocess.run(
        command, input=data, capture_output=True, env=tool_environment(), check=False
    )
    assert done.returncode == 0, done.stderr.decode()[-4000:]
    replies, offset = [], 0
    for call in calls:
        layout = struct.Struct(f"=5I{len(call.memory)}h")
        status, path, device, cycles, leaks, *memory = layout.unpack_from(done.stdout, offset)
        replies.append(Reply(status, (path, device, cycles), memory, leaks))
        offset += layout.size
    assert replies
    return replies


def under_valgrind(command):
    return [tool("valgrind"), "--quiet", "--error-limit=no", *command]


def modulus(degree, prime):
    return nmod_poly([prime - 1, prime - 1, *[0] * (degree - 2), 1], prime)


def centred(coefficients, prime):
    negatives = (prime - 1) // 2
    return [(int(c) + negatives) % prime - negatives for c in coefficients]


@functools.cache
def _inverse(degree, prime, a):
    gcd, cofactor, _ = nmod_poly([c % prime for c in a], prime).xgcd(modulus(degree, prime))
    if gcd != 1:
        return NO_INVERSE, [0] * degree
    return OK, centred((cofactor.coeffs() + [0] * degree)[:degree], prime)


def inverse(degree, prime, a):
    """The status and the output that are right, by FLINT."""
    return _inverse(degree, prime, tuple(a))
