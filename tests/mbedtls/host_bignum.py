"""Mbed TLS's integers built for this machine, with the glue and without it, for ctypes."""

from ctypes import CDLL, Structure, byref, c_int, c_short, c_size_t, c_ushort, c_void_p, string_at
from pathlib import Path

from c_tools import DRIVER, STRICT, run, shared_archives, tool
from signer import HERE as EXAMPLE

MAX_BITS = 521
_MODULES = ("bignum", "bignum_core", "constant_time", "platform_util")
_REPLACED = "mbedtls_mpi_core_gcd_modinv_odd"


class Mpi(Structure):
    _fields_ = (("limbs", c_void_p), ("sign", c_short), ("count", c_ushort))


class Bignum:
    """One build. ``c`` is the shared object."""

    def __init__(self, path, limb_bits):
        self.c, self._limb_bytes = CDLL(str(path)), limb_bits // 8

    def call(self, function, arguments, spare_limbs=0, **values):
        """``mbedtls_mpi_<function>``'s result, and the values afterwards.

        ``arguments`` has a letter for each, or ``-`` for NULL. ``values`` gives each letter's.
        """
        numbers = {name: self._write(value, spare_limbs) for name, value in values.items()}
        pointers = (None if name == "-" else byref(numbers[name]) for name in arguments)
        error = getattr(self.c, f"mbedtls_mpi_{function}")(*pointers)
        return error, {name: self._take(number) for name, number in numbers.items()}

    def take(self, counter):
        """One of spy.c's integers, which starts again at 0."""
        variable = c_int.in_dll(self.c, counter)
        value, variable.value = variable.value, 0
        return value

    def _write(self, value, spare_limbs):
        number, data = Mpi(sign=1), abs(value).to_bytes(-(-value.bit_length() // 8))
        assert not self.c.mbedtls_mpi_read_binary(byref(number), data, c_size_t(len(data)))
        assert not self.c.mbedtls_mpi_grow(byref(number), c_size_t(number.count + spare_limbs))
        number.sign = -1 if value < 0 else 1
        return number

    def _take(self, number):
        data = string_at(number.limbs, number.count * self._limb_bytes)
        value = number.sign * int.from_bytes(data, "little")
        self.c.mbedtls_mpi_free(byref(number))
        return value


def compile_bignum(source, folder, *flags):
    """The object files of Mbed TLS's integers, which are made in ``folder``."""
    sources = (source / "library" / f"{module}.c" for module in _MODULES)
    run(tool("gcc"), *flags, f"-I{source / 'include'}", "-c", *sources, cwd=folder)
    return [folder / f"{module}.o" for module in _MODULES]


def libxgcd():
    """The archive, for moduli of up to ``MAX_BITS``."""
    return shared_archives("gcc", 64, "-O1", f"-DXGCD_MAX_BITS={MAX_BITS}")[0]


def build_pair(source, folder, limb_bits):
    """Mbed TLS unchanged, and with the glue and spy.c."""
    config = folder / "config.h"
    config.write_text(f"#define MBEDTLS_BIGNUM_C\n#define MBEDTLS_HAVE_INT{limb_bits}\n")
    flags = ["-Og", "-fPIC", f'-DMBEDTLS_CONFIG_FILE="{config}"', f"-DXGCD_MAX_BITS={MAX_BITS}"]
    objects = compile_bignum(source, folder, *flags)
    link = [tool("gcc"), "-shared", "-Wl,-z,defs", "-Wl,-Bsymbolic", *objects]
    run(*link, "-o", folder / "unchanged.so")

    flags += [*STRICT, "-O2", f"-I{DRIVER / 'include'}", f"-I{EXAMPLE}"]
    flags += ["-isystem", source / "include", "-isystem", source / "library"]
    spies = ["-Dxgcd_invert=spy_invert", f"-D__real_{_REPLACED}=spy_original"]
    run(tool("gcc"), *flags, *spies, "-c", EXAMPLE / "xgcd_mbedtls.c", "-o", folder / "glue.o")
    glue = [folder / "glue.o", Path(__file__).with_name("spy.c"), f"-Wl,--wrap={_REPLACED}"]
    run(*link, *flags, *glue, libxgcd(), "-o", folder / "glued.so")
    return [Bignum(folder / f"{name}.so", limb_bits) for name in ("unchanged", "glued")]
