"""The C library's Makefile, what it builds, and the example in its manual."""

import os
import re
import shlex
import shutil
import tomllib

import footprint
import pytest
from c_tools import (
    DRIVER,
    INCLUDE_FLAGS,
    LINK_FLAGS,
    RV32IM,
    STRICT,
    make,
    need_header,
    run,
    shared_library,
    tool,
)

MANUAL = "".join(page.read_text("utf-8") for page in DRIVER.parent.glob("docs/firmware/*.md"))
# Those that multiply secrets. Others divide lengths, for which a compiler may multiply.
MULTIPLYING = ["words.c", "bingcd/p25519.c"]


@pytest.mark.parametrize(
    ("compiler", "flags"),
    [
        # Some distributions turn on the stack protector, which calls the C library.
        ("gcc", ["-O2", "-fno-stack-protector"]),
        ("clang", [*RV32IM, "-O2"]),
        ("clang", [*RV32IM, "-Os"]),
        pytest.param("clang", [*RV32IM, "-O0", "-DXGCD_MAX_BITS=1"], marks=pytest.mark.slow),
    ],
    ids=["host", "rv32im-O2", "rv32im-Os", "rv32im-O0-one-bit"],
)
def test_it_stands_alone(tmp_path, compiler, flags):
    merged = tmp_path / "merged.o"
    library = shared_library(compiler, *flags)
    run(tool("ld.lld"), "-r", "--whole-archive", library, "-o", merged)

    def symbols(*options):
        return {line.split()[-1] for line in run(tool("nm"), *options, merged).stdout.splitlines()}

    # The linker makes the first. The second is weak, and only shows if there is a dynamic linker.
    assert symbols("--undefined-only") <= {"_GLOBAL_OFFSET_TABLE_", "dl_iterate_phdr"}
    assert {name[:5] for name in symbols("--defined-only", "--extern-only")} == {"xgcd_"}
    code, data, zeroed = map(int, run(tool("size"), merged).stdout.splitlines()[1].split()[:3])
    assert code and not data and not zeroed


@pytest.mark.slow
@pytest.mark.parametrize("cpu", ["cortex-m0", "cortex-m3"])
def test_small_arm_cores_get_no_long_multiply(cpu):
    def has_one(*flags):
        command = [tool("clang"), "--target=arm-none-eabi", f"-mcpu={cpu}", "-Os", "-S", "-o-"]
        command += ["-ffreestanding", f"-I{DRIVER}/include", *flags]
        texts = (run(*command, DRIVER / "src" / name).stdout for name in MULTIPLYING)
        return [bool(re.search(r"\b[su]m(ull|lal)\b|__aeabi_lmul", text)) for text in texts]

    assert not any(has_one())
    assert all(has_one("-DXGCD_MULTIPLY_BITS=32"))


def test_it_includes_only_the_headers_that_need_no_c_library():
    files = [*(DRIVER / "src").rglob("*.[ch]"), *(DRIVER / "include").glob("*.h")]
    text = "".join(file.read_text(encoding="utf-8") for file in files)
    intrinsics = {"emmintrin.h", "immintrin.h", "arm_neon.h"}  # These come with the compiler.
    assert set(re.findall(r"#\s*include <(.*)>", text)) == {"stddef.h", "stdint.h", *intrinsics}


def test_it_rebuilds_when_flags_or_headers_change_and_only_then(tmp_path):
    copy = shutil.copytree(DRIVER, tmp_path / "driver", ignore=shutil.ignore_patterns("tests"))
    for source in set(copy.glob("src/**/*.c")) - {copy / "src" / "status.c"}:
        source.unlink()  # One source shows it as well as all do.

    def compiled(**variables):
        output = make(driver=copy, CC=tool("gcc"), AR=tool("ar"), CFLAGS="-O0", **variables).stdout
        return output.count(" -c src/")

    assert [compiled(), compiled()] == [1, 0]
    quoted = {"CPPFLAGS": "-DNAME='a b'"}
    assert [compiled(**quoted), compiled(**quoted)] == [1, 0]
    later = (tmp_path / "build" / "driver" / "libxgcd.a").stat().st_mtime + 1
    os.utime(copy / "src" / "words.h", (later, later))
    assert compiled(**quoted) == 1
    make("clean", driver=copy)
    assert not list((tmp_path / "build" / "driver").iterdir())


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    build = tmp_path_factory.mktemp("build")
    flags = "-O0 -DXGCD_MAX_BITS=512 -DXGCD_POLY_MAX_DEGREE=761"
    return {"BUILD": build, "CC": tool("gcc"), "AR": tool("ar"), "CFLAGS": flags}


@pytest.fixture(scope="module")
def pkg_config(tmp_path_factory, settings):
    prefix = tmp_path_factory.mktemp("prefix")
    make("install", PREFIX=prefix, **settings)
    variables = {"PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
    return lambda *options: run(tool("pkg-config"), *options, "xgcd", variables=variables).stdout


@pytest.mark.parametrize(
    ("compiler", "name", "flags"),
    [("gcc", "first.c", STRICT), ("clang++", "first.cpp", ["-std=c++11", *STRICT[1:]])],
    ids=["C", "C++"],
)
def test_the_manuals_examples_run_once_installed(tmp_path, pkg_config, compiler, name, flags):
    source = (DRIVER.parent / "examples" / "rsa_exponent.c").read_text(encoding="utf-8")
    blocks = re.findall(r"^```c\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)
    source += "".join(block for block in blocks if "mbedtls" not in block)  # It has its own test.
    (output,) = re.findall(r"^\$ \./first\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)
    (tmp_path / name).write_text(source, encoding="utf-8")
    found = shlex.split(pkg_config("--cflags", "--libs"))
    run(tool(compiler), *flags, "-fPIE", "-pie", name, *found, "-o", "first", cwd=tmp_path)
    assert run(tmp_path / "first").stdout == output


def test_pkg_config_gives_the_version_and_the_limits(pkg_config):
    project = tomllib.loads((DRIVER.parent / "pyproject.toml").read_text(encoding="utf-8"))
    assert pkg_config("--modversion").strip() == project["project"]["version"]
    limits = {"-DXGCD_MAX_BITS=512", "-DXGCD_POLY_MAX_DEGREE=761"}
    assert limits <= set(pkg_config("--cflags").split())


def test_a_staged_install_and_its_removal(tmp_path, settings):
    def files():
        return {str(path.relative_to(stage)) for path in stage.rglob("*") if path.is_file()}

    stage = tmp_path / "a stage"
    make("install", DESTDIR=stage, PREFIX="/opt", **settings)
    names = ["include/xgcd.h", "include/xgcd_poly.h", "include/xgcd_regs.h"]
    names += ["lib/libxgcd.a", "lib/pkgconfig/xgcd.pc"]
    assert files() == {f"opt/{name}" for name in names}
    assert "prefix=/opt\n" in (stage / "opt" / names[-1]).read_text(encoding="utf-8")
    make("uninstall", DESTDIR=stage, PREFIX="/opt", **settings)
    assert not files()


def test_the_manual_names_every_function_and_status():
    headers = [DRIVER / "include" / name for name in ("xgcd.h", "xgcd_poly.h")]
    header = "".join(file.read_text(encoding="utf-8") for file in headers)
    names = re.findall(r"^\w.*\b(xgcd_\w+)\(|^ +(XGCD_\w+) = ", header, re.MULTILINE)
    assert names
    assert {"".join(name) for name in names} <= set(re.findall(r"\w+", MANUAL))


def test_cppcheck():
    make("lint", CPPCHECK=tool("cppcheck"))


@pytest.mark.slow
def test_a_short_fuzz(tmp_path):
    need_header("clang", "gmp.h")
    done = make(
        "fuzz",
        BUILD=tmp_path,
        FUZZ_CC=tool("clang"),
        FUZZ_FLAGS="-seed=1 -runs=2000 -max_len=124 -len_control=0",
        CFLAGS="-O0",
        CPPFLAGS=shlex.join(INCLUDE_FLAGS),
        LDFLAGS=shlex.join(LINK_FLAGS),
    )
    assert "Done 2000 runs" in done.stderr


@pytest.mark.slow
def test_the_manuals_sizes_are_within_a_tenth_of_those_measured(capsys):
    def figures(text):
        cells = re.findall(r"([\d,]+) / ([\d,]+)", text)
        return [int(figure.replace(",", "")) for cell in cells for figure in cell]

    footprint.main()
    measured = figures(capsys.readouterr().out)
    assert measured
    assert figures(MANUAL) == pytest.approx(measured, rel=0.1)
