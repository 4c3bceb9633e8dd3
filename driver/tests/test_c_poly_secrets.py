"""No coefficient steers a branch or an address in xgcd_poly_invert."""

import random
import re
import struct

import pytest
from c_tools import DRIVER, build_program, need_header, run, shared_library
from poly_tools import (
    ABSENT,
    FAILING,
    OK,
    TESTS,
    WORKING,
    build,
    exchange,
    inverse,
    plain_call,
    under_valgrind,
)
from rv32 import RV32I, Machine

# Bit-sliced modulo 2 and 3, one step at a time, and jumps with one and two batches of nodes.
RINGS = [(130, 2), (761, 3), (40, 5), (761, 4591), (857, 5167)]

USUAL = [("gcc", "-O2", "portable"), ("gcc", "-O2", "SSE2"), ("gcc", "-O2", "AVX2")]
BUILDS = [
    pytest.param(*each, marks=() if each in USUAL else pytest.mark.slow)
    for compiler in ("gcc", "clang")
    for level in ("-O0", "-O1", "-O2", "-O3", "-Os")
    for layer in ("portable", "SSE2", "AVX2")
    for each in [(compiler, level, layer)]
]


def leaky_rings(folder, compiler, level, layer, replacements=()):
    """The rings in which Valgrind sees a secret branch or address, with or without a device."""
    need_header(compiler, "valgrind/memcheck.h")
    # Valgrind starts a dynamic program only where the loader has its debugging symbols.
    options = ["-DMEMCHECK", "-static", f"-I{DRIVER / 'src' / 'poly'}"]
    sources = ["poly_calls.c", *replacements]
    program = build(folder / "calls", sources, compiler, layer, [level], options)
    calls = [
        plain_call(p, q, range(1, p), device=device)
        for p, q in RINGS
        for device in ((ABSENT, WORKING, FAILING) if p < 200 else (ABSENT,))
    ]
    replies = zip(calls, exchange(under_valgrind(program), calls), strict=True)
    return {(call.degree, call.prime) for call, reply in replies if reply.leaks}


@pytest.mark.parametrize(("compiler", "level", "layer"), BUILDS)
def test_nothing_depends_on_a_secret(tmp_path, compiler, level, layer):
    assert not leaky_rings(tmp_path, compiler, level, layer)


# A file, some of its text, what to put in its place, and the rings that then fail.
PLANTED = {
    "early exit": (
        "walk.c",
        "divstep step;",
        "divstep step; if (delta == 2 * degree) break;",
        RINGS[2:3],
    ),
    "table": (
        "sliced.c",
        "const uint32_t flip = get(&upper->negative, 0);",
        "const uint32_t flip = get(&upper[invertible & 1u].negative, 0);",
        RINGS[:2],
    ),
}


@pytest.mark.parametrize("fault", PLANTED)
def test_a_planted_fault_is_caught(tmp_path, fault):
    name, text, replacement, rings = PLANTED[fault]
    source = (DRIVER / "src" / "poly" / name).read_text(encoding="utf-8")
    assert source.count(text) == 1
    (tmp_path / name).write_text(source.replace(text, replacement), encoding="utf-8")
    assert leaky_rings(tmp_path, "gcc", "-O2", "SSE2", [tmp_path / name]) == set(rings)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    ("fault", "leaks"), [("", False), ("if (residue == 3) port_read(port, 0);", True)]
)
def test_the_driver_only_moves_and_masks_secrets(tmp_path, compiler, fault, leaks):
    need_header(compiler, "valgrind/memcheck.h")
    source = (DRIVER / "src/poly/poly_device.c").read_text(encoding="utf-8")
    if fault:
        source = source.replace("any |= residue;", "any |= residue; " + fault)
    (tmp_path / "poly_device.c").write_text(source, encoding="utf-8")
    sources = [
        TESTS / "poly_device_memcheck.c",
        tmp_path / "poly_device.c",
        DRIVER / "src/device/device.c",
    ]
    flags = ["-O2", "-static", f"-I{DRIVER / 'src/poly'}"]
    library = shared_library(
        compiler, "-O2", SOURCES="src/words.c src/scrub_stack.c src/device/port.c"
    )
    program = build_program(tmp_path / "driver", compiler, [*sources, library], flags)
    status, count = map(int, run(*under_valgrind([program])).stdout.split())
    assert (status, count > 0) == (OK, leaks)


def secrets(degree):
    """Zero, a constant, a monomial and a random operand, all of one length."""
    rng, zeros = random.Random(degree), [0] * (degree - 1)
    return [
        [0, *zeros],
        [1, *zeros],
        [*zeros, -1],
        [rng.randint(-9999, 9999) for _ in range(degree)],
    ]


@pytest.mark.parametrize("ring", [(70, 2), (70, 3), (32, 5), (50, 4591)], ids=str)
def test_neon_takes_the_same_branches_for_all_secrets(tmp_path, neon, ring):
    traces = set()
    for a in secrets(ring[0]):
        log = tmp_path / "blocks.log"
        exchange([neon[0], "-d", "exec,nochain", "-D", log, neon[1]], [plain_call(*ring, a)])
        traces.add(tuple(re.findall(r"\[\w+/(\w+)/", log.read_text(encoding="utf-8"))))
    (trace,) = traces
    assert len(trace) > 2 * ring[0]


@pytest.fixture(scope="module")
def neon(tmp_path_factory):
    return build(
        tmp_path_factory.mktemp("neon") / "calls", ["poly_calls.c"], "clang", "NEON", ["-O2"]
    )


@pytest.mark.parametrize(
    ("flags", "rings"),
    [
        ("-Os", [(9, 2), (20, 3), (3, 4591)]),
        pytest.param("-Os", [(32, 5), (50, 4591)], marks=pytest.mark.slow),
        pytest.param("-O2", [(9, 2), (20, 3), (32, 5), (50, 4591)], marks=pytest.mark.slow),
        pytest.param(f"-Os {RV32I}", [(20, 3), (2, 4591)], marks=pytest.mark.slow),
    ],
    ids=["Os", "Os-larger", "O2", "rv32i"],
)
def test_rv32_is_right_and_has_one_trace_for_all_secrets(tmp_path, flags, rings):
    machine = Machine(tmp_path, flags.split())
    for degree, prime in rings:
        layout, traces = struct.Struct(f"<{degree}h"), set()
        for a in secrets(degree)[:: 3 if prime > 3 else 1]:
            out, ring = bytearray(layout.pack(*a)), bytearray(struct.pack("<2H", degree, prime))
            status = machine.call("xgcd_poly_invert", 0, out, out[:], degree, ring, 0)
            assert (status, list(layout.unpack(out))) == inverse(degree, prime, a)
            traces.add(hash(tuple(machine.trace)))
        assert len(traces) == 1
