"""The library as a shared object, and the cores to run it on."""

import sys
from functools import cache, partial
from pathlib import Path

import pytest

_DRIVER = Path(__file__).resolve().parents[2]
sys.path += [str(_DRIVER / "tests"), str(_DRIVER / "soc")]
pytest.register_assert_rewrite(
    "device_bench", "device_inverter", "device_library", "device_squarer"
)

from c_tools import PREFIX, build_library, build_program, run, tool  # noqa: E402
from device_bench import Bench, MappedBench  # noqa: E402
from device_cores import CURVE_CORES, SMALL_CORES, Cores  # noqa: E402
from device_inverter import INVERTERS, Inverter  # noqa: E402
from device_library import Interpreted, Library  # noqa: E402
from device_squarer import SQUARERS, Squarer  # noqa: E402
from rv32 import Machine  # noqa: E402

RELEASE = "786e130"


@pytest.fixture
def pinned_clang():
    """The manual's cycles and sizes hold for the compiler that `make setup-c` installs."""
    if not Path(tool("clang")).is_relative_to(PREFIX):
        pytest.skip("this clang is not the pinned one")


@pytest.fixture(scope="session")
def link_library(tmp_path_factory):
    """Loads the library, with any C files that are given in place of its own."""
    archive = build_library(tmp_path_factory.mktemp("archive"), "gcc", ["-O1"])

    def link(*replacements):
        output = tmp_path_factory.mktemp("library") / "libxgcd.so"
        options = ["-shared", "-fPIC", "-Wl,-z,defs,-z,muldefs"]
        includes = [f"-I{_DRIVER / folder}" for folder in ("include", "src/device", "src/poly")]
        whole = ["-Wl,--whole-archive", archive, "-Wl,--no-whole-archive"]
        run(tool("gcc"), *options, *includes, *replacements, *whole, "-o", output)
        return Library(output)

    return link


@pytest.fixture(scope="session")
def library(link_library):
    return link_library()


@pytest.fixture(scope="session")
def small_cores():
    tool("verilator")
    return Cores(SMALL_CORES | CURVE_CORES)


@pytest.fixture(scope="session")
def squarer_cores():
    """Gives the model that holds one of ``SQUARERS``, which is built only if a test asks for it."""
    tool("verilator")
    return cache(lambda name: Cores({name: SQUARERS[name]}))


@pytest.fixture
def connect_squarer(library, squarer_cores):
    """Makes a ``Squarer`` for one of ``SQUARERS``, on the library or on a faulty one."""

    def connect(name="even", *, library=library, **options):
        return Squarer(library, squarer_cores(name), name, **options)

    return connect


@pytest.fixture(scope="session")
def inverter_cores():
    tool("verilator")
    return Cores(INVERTERS)


@pytest.fixture
def connect_inverter(library, inverter_cores):
    """Makes an ``Inverter`` for one of ``INVERTERS``, on the library or on a faulty one."""

    def connect(name="paged", *, library=library, **options):
        return Inverter(library, inverter_cores, name, **options)

    return connect


@pytest.fixture
def connect(library, small_cores):
    """Makes a ``Bench`` for one of ``SMALL_CORES``."""
    return partial(Bench, library, small_cores)


@pytest.fixture(scope="session")
def rv32_library(tmp_path_factory):
    return Interpreted(Machine(tmp_path_factory.mktemp("rv32"), ["-O2"]))


@pytest.fixture
def connect_mapped(rv32_library, small_cores):
    """Makes a ``MappedBench`` for one of ``SMALL_CORES``."""
    return partial(MappedBench, rv32_library, small_cores)


@pytest.fixture(params=["callbacks", "mapped"])
def connect_either(request):
    """Each of the two, so that a test takes a call down both of its ways."""
    return request.getfixturevalue("connect_mapped" if request.param == "mapped" else "connect")


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """The files of the release, which the folder above it can import as the package."""
    folder = tmp_path_factory.mktemp("release") / "xgcd"
    folder.mkdir()
    archive = folder.with_suffix(".tar")
    command = ["git", "-C", _DRIVER.parent, "archive", "-o", archive, RELEASE]
    if run(*command, "driver", "model", "rtl", check=False).returncode:
        pytest.skip(f"the history lacks {RELEASE}")
    run("tar", "-xf", archive, "-C", folder)
    (folder / "__init__.py").touch()
    return folder


@pytest.fixture(scope="session")
def released_library(release):
    archive = build_library(release / "build", "gcc", ["-O0"], driver=release / "driver")
    inputs = ["-Wl,--whole-archive", archive, "-Wl,--no-whole-archive"]
    return Library(build_program(release / "libxgcd.so", "gcc", inputs, ["-shared"]))


@pytest.fixture(scope="session")
def rom(tmp_path_factory):
    """The interpreter has no compressed instructions."""
    return Interpreted(Machine(tmp_path_factory.mktemp("rom"), ["-Oz"], FALLBACK="no"))
