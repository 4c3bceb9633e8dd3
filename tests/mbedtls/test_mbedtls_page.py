"""The commands of docs/firmware/mbedtls.md work, and give the figures that it shows."""

import re

import pytest
from c_tools import DRIVER, run, tool
from host_bignum import compile_bignum, libxgcd
from signer import HERE as EXAMPLE

PAGE = (DRIVER.parent / "docs" / "firmware" / "mbedtls.md").read_text(encoding="utf-8")
MEASUREMENTS = re.findall(r"(?ms)^\$ (make mbedtls[^\n]*)\n(.*?)^```", PAGE)

MAIN = """
#include <stdio.h>
#include <mbedtls/bignum.h>

int main(void)
{
    mbedtls_mpi x, n;
    mbedtls_mpi_init(&x);
    mbedtls_mpi_init(&n);
    if (mbedtls_mpi_lset(&x, 9) || mbedtls_mpi_lset(&n, 65521) || mbedtls_mpi_inv_mod(&x, &x, &n))
        return 1;
    printf("%u ", inversions_in_software);
    return mbedtls_mpi_write_file(NULL, &x, 10, NULL);
}
"""


def block(language):
    return re.search(rf"(?ms)^```{language}\n(.*?)^```", PAGE)[1]


def test_the_recipe(source, tmp_path):
    """With Mbed TLS's default configuration, and a device that was never probed."""
    (tmp_path / "xgcd").symlink_to(DRIVER.parent)
    (tmp_path / "mbedtls").symlink_to(source)
    (tmp_path / "libxgcd.a").symlink_to(libxgcd())
    run(tool("ar"), "rcs", tmp_path / "libmbedcrypto.a", *compile_bignum(source, tmp_path))
    (tmp_path / "main.c").write_text(block("c") + MAIN, encoding="utf-8")
    run("sh", "-ec", block("sh"), cwd=tmp_path, variables={"CC": str(tool("gcc"))})
    assert run(tmp_path / "firmware").stdout.split() == ["1", str(pow(9, -1, 65521))]


@pytest.mark.slow
@pytest.mark.usefixtures("source")
@pytest.mark.parametrize(("command", "shown"), MEASUREMENTS, ids=[each for each, _ in MEASUREMENTS])
def test_the_figures(command, shown):
    """To 5%, since Debian's Mbed TLS moves on to each new 3.6."""

    def cycles(text):
        return [int(number.replace(",", "")) for number in re.findall(r"\d+(?:,\d{3})+", text)]

    for name in ("verilator", "clang", "ld.lld", "ar", "openssl"):
        tool(name)
    printed = run("sh", "-ec", command, cwd=EXAMPLE.parents[1]).stdout
    assert cycles(shown)
    assert cycles(printed) == pytest.approx(cycles(shown), rel=0.05)
