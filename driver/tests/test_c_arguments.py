"""The C library refuses bad arguments, and zeroes just what it says. Here it is a shared object."""

import ctypes
import re
from ctypes import c_size_t

import pytest
from c_tools import DRIVER, build_program, shared_library

OK, BAD_OPERAND, BAD_ARGUMENT, TOO_WIDE, NO_DEVICE = 0, 2, 3, 4, 5
PATH_NONE, PATH_SOFTWARE = 0, 1
LIMIT = 200  # The library is built with less than xgcd_invert_p25519 needs.
MAX_ZEROED_BITS = 32768
LENGTH = 9
ROOM = MAX_ZEROED_BITS // 8 + 16
UNWRITTEN = b"\xa5"


def in_bytes(bits, limit):
    return (min(bits, limit) + 7) // 8 if bits <= MAX_ZEROED_BITS else 0


def in_words(bits, limit):
    return (in_bytes(bits, limit) + 3) // 4 * 4


# Each function's parameters, and how many bytes of each output a refusal zeroes.
FUNCTIONS = {
    "xgcd_invert": ("device out in in bits report", in_words),
    "xgcd_invert_var": ("device out in in bits report", in_words),
    "xgcd_invert_be": ("device out in in bits report", in_bytes),
    "xgcd_invert_le": ("device out in in bits report", in_bytes),
    "xgcd_invert_p25519": ("device out in report", lambda *_: 32),
    "xgcd_divide": ("device out in in in bits report", in_words),
    "xgcd_prepare": ("device modulus in bits", None),
    "xgcd_prepare_montgomery": ("device modulus in bits r_bits", None),
    "xgcd_invert_start": ("device job in in bits", None),
    "xgcd_divide_start": ("device job in in in bits", None),
    "xgcd_gcd_start": ("device job in in bits", None),
    "xgcd_gcd": ("device out in in bits report", in_words),
    "xgcd_gcdext_var": (
        "device out out out in in bits report",
        lambda bits, _: 4 + in_words(min(bits, 4096), 4096),
    ),
    "xgcd_jacobi": ("out in in bits", lambda *_: 4),
    "xgcd_from_be": ("out bits in length", in_words),
    "xgcd_from_le": ("out bits in length", in_words),
    "xgcd_to_be": ("out length in bits", lambda *_: LENGTH),
    "xgcd_to_le": ("out length in bits", lambda *_: LENGTH),
}
WITH_BITS = [name for name, (parameters, _) in FUNCTIONS.items() if "bits" in parameters]
STARTS = [name for name in FUNCTIONS if name.endswith("_start")]
PREPARATIONS = [name for name in FUNCTIONS if name.startswith("xgcd_prepare")]


def load(folder, flags):
    archive = shared_library("gcc", *flags)
    inputs = ["-Wl,--whole-archive", archive, "-Wl,--no-whole-archive"]
    return ctypes.CDLL(build_program(folder / "libxgcd.so", "gcc", inputs, ["-shared"]))


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return load(tmp_path_factory.mktemp("full"), ["-O2", "-DXGCD_LIMB_BITS=64"])


@pytest.fixture(scope="module")
def small_library(tmp_path_factory):
    return load(tmp_path_factory.mktemp("small"), [f"-DXGCD_MAX_BITS={LIMIT}"])


def unwritten():
    """Room for any output or object."""
    return ctypes.create_string_buffer(UNWRITTEN * ROOM, ROOM)


def new_report():
    return (ctypes.c_uint32 * 3)(9, 9, 9)


def arguments_for(name, bits):
    """Good arguments, but for ``bits``. Each input is 1, or 2^32 + 1 where it has no sign word."""
    makers = {
        "device": lambda: None,
        "out": unwritten,
        "modulus": unwritten,
        "job": unwritten,
        "r_bits": lambda: c_size_t(96),
        "in": lambda: (ctypes.c_uint32 * (ROOM // 4))(1, 1),
        "bits": lambda: c_size_t(bits),
        "length": lambda: c_size_t(LENGTH),
        "report": new_report,
    }
    return [(kind, makers[kind]()) for kind in FUNCTIONS[name][0].split()]


def call(library, name, arguments):
    return getattr(library, name)(*(value for _, value in arguments))


def assert_unusable(library, kind, value):
    """The job is over, or the modulus is not prepared. An output then has no known size."""
    out, report = unwritten(), new_report()
    if kind == "job":
        assert library.xgcd_poll(value) == BAD_ARGUMENT
        assert library.xgcd_collect(value, out, report) == BAD_ARGUMENT
    else:
        assert library.xgcd_invert_prepared(value, out, unwritten(), report) == BAD_ARGUMENT
    assert (out.raw, list(report)) == (UNWRITTEN * ROOM, [PATH_NONE, BAD_ARGUMENT, 0])
    end = library.xgcd_abort if kind == "job" else library.xgcd_release
    assert end(value) == (BAD_ARGUMENT if value is None else OK)


def assert_refused(library, name, bits, status, arguments=None, limit=4096):
    arguments = arguments or arguments_for(name, bits)
    assert call(library, name, arguments) == status
    for kind, value in arguments:
        if kind == "out" and value is not None:
            assert value.raw == bytes(FUNCTIONS[name][1](bits, limit)).ljust(ROOM, UNWRITTEN)
        if kind in ("job", "modulus") and value is not None:
            assert_unusable(library, kind, value)
        if kind == "report":
            assert list(value) == [PATH_NONE, status, 0]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_null_pointer(library, name):
    for i, (kind, _) in enumerate(arguments_for(name, 72)):
        if kind in ("in", "out", "job", "modulus"):
            arguments = arguments_for(name, 72)
            arguments[i] = kind, None
            assert_refused(library, name, 72, BAD_ARGUMENT, arguments)


@pytest.mark.parametrize("name", WITH_BITS)
def test_widths_out_of_range(library, small_library, name):
    assert_refused(library, name, 0, BAD_ARGUMENT)
    for bits in (LIMIT + 1, 2048):
        assert_refused(small_library, name, bits, TOO_WIDE, limit=LIMIT)
    # The last is -1, for which the count of words would wrap to 0.
    for bits in (4097, MAX_ZEROED_BITS, MAX_ZEROED_BITS + 1, 2**31, c_size_t(-1).value):
        assert_refused(library, name, bits, TOO_WIDE)


def test_p25519_in_a_library_that_is_too_narrow_for_it(small_library):
    assert_refused(small_library, "xgcd_invert_p25519", 255, TOO_WIDE)


@pytest.mark.parametrize(("one", "other"), [(1, 2), (1, 3), (2, 3)])
def test_the_outputs_of_gcdext_must_differ(library, one, other):
    arguments = arguments_for("xgcd_gcdext_var", 72)
    arguments[one] = arguments[other]
    assert_refused(library, "xgcd_gcdext_var", 72, BAD_ARGUMENT, arguments)


def test_the_range_of_r_bits(library, small_library):
    """It does not depend on XGCD_MAX_BITS."""
    name = "xgcd_prepare_montgomery"
    for r_bits, status in [(0, BAD_ARGUMENT), (4097, TOO_WIDE), (2**63, TOO_WIDE), (-1, TOO_WIDE)]:
        arguments = [*arguments_for(name, 72)[:-1], ("r_bits", c_size_t(r_bits))]
        assert_refused(library, name, 72, status, arguments)
    for r_bits in (1, 4096):
        assert (
            call(small_library, name, [*arguments_for(name, 72)[:-1], ("", c_size_t(r_bits))]) == OK
        )


@pytest.mark.parametrize("kind", ["job", "modulus"])
def test_an_object_that_is_null_or_all_zero(library, kind):
    assert_unusable(library, kind, None)
    assert_unusable(library, kind, ctypes.create_string_buffer(ROOM))


def made_by(library, name, numbers=(), status=OK):
    """A job or a modulus of 72 bits. The last of ``numbers`` go to the function's inputs."""
    arguments = arguments_for(name, 72)
    inputs = [value for kind, value in arguments if kind == "in"]
    for value, number in zip(reversed(inputs), reversed(numbers), strict=False):
        ctypes.memmove(value, number.to_bytes(12, "little"), 12)
    assert call(library, name, arguments) == status
    return arguments[1][1]


@pytest.mark.parametrize("name", PREPARATIONS)
def test_null_pointers_with_a_prepared_modulus(library, name):
    modulus, out = made_by(library, name), unwritten()
    for pointers in [(None, unwritten()), (out, None)]:
        report = new_report()
        assert library.xgcd_invert_prepared(modulus, *pointers, report) == BAD_ARGUMENT
        assert list(report) == [PATH_NONE, BAD_ARGUMENT, 0]
    assert out.raw == bytes(12).ljust(ROOM, UNWRITTEN)


@pytest.mark.parametrize("name", STARTS)
def test_a_job_outlasts_a_collection_that_is_refused(library, name):
    job = made_by(library, name, (14, 2, 15))
    out, report = unwritten(), new_report()
    before = job.raw
    assert library.xgcd_collect(job, None, report) == BAD_ARGUMENT
    assert (job.raw, list(report)) == (before, [PATH_NONE, BAD_ARGUMENT, 0])
    assert library.xgcd_collect(job, out, None) == OK
    result = {"xgcd_invert_start": 8, "xgcd_divide_start": 7, "xgcd_gcd_start": 1}[name]
    assert out.raw == result.to_bytes(12, "little").ljust(ROOM, UNWRITTEN)
    assert_unusable(library, "job", job)


# For each parity of the last: good numbers, ones with a common factor, and ones out of range.
SECRETS = [
    [(2**70 + 5, 2**71 - 1, 2**72 - 93), (3**40, 3**45, 3**41), (2**80, 2**73, 2**72 + 1)],
    [(2**70 + 5, 2**71 - 1, 2**72 - 92), (6**20, 6**25, 6**21), (2**80, 2**73, 2**72 + 2)],
]


@pytest.mark.parametrize("secrets", SECRETS, ids=["odd", "even"])
@pytest.mark.parametrize(
    ("name", "end"),
    [
        *((name, end) for name in STARTS for end in ("xgcd_collect", "xgcd_abort")),
        *((name, "xgcd_release") for name in PREPARATIONS),
    ],
)
def test_an_object_that_has_ended_is_the_same_for_any_secrets(library, name, end, secrets):
    statuses = [OK, OK, BAD_OPERAND if name in PREPARATIONS else OK]
    objects = [made_by(library, name, *each) for each in zip(secrets, statuses, strict=True)]
    assert len({each.raw for each in objects}) == len(secrets)
    for each in objects:
        getattr(library, end)(each, *([unwritten(), None] if end == "xgcd_collect" else []))
    assert len({each.raw for each in objects}) == 1


def test_the_report_is_optional(library):
    for bits, status in [(72, OK), (0, BAD_ARGUMENT)]:
        assert (
            call(library, "xgcd_gcd", [*arguments_for("xgcd_gcd", bits)[:-1], ("", None)]) == status
        )


def test_a_device_that_is_all_zero_is_absent(library):
    arguments = arguments_for("xgcd_gcd", 72)
    arguments[0] = "device", ctypes.create_string_buffer(256)
    assert call(library, "xgcd_gcd", arguments) == OK
    assert list(arguments[-1][1]) == [PATH_SOFTWARE, NO_DEVICE, 0]


def test_each_status_has_a_text_of_its_own(library):
    header = (DRIVER / "include" / "xgcd.h").read_text(encoding="utf-8")
    (members,) = re.findall(r"enum xgcd_status \{(.*?)\}", header, re.DOTALL)
    statuses = [*map(int, re.findall(r"XGCD_\w+ = (\d+)", members)), 99]
    library.xgcd_status_text.restype = ctypes.c_char_p
    texts = {library.xgcd_status_text(status) for status in statuses}
    assert len(texts) == len(statuses) > 1
    assert all(texts)
