"""An extended GCD or an inversion, of integers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import TYPE_CHECKING

from ..contract import Request, Result, agrees_with_modulus
from ..limb.schedule import LIMB_BITS, limbs
from ..notation.integers import abridge
from ..registers import GCD_MAP, WORD_BITS
from ..signed import to_signed
from ..stimulus.requests import Requests
from .kind import JobKind, Reader, Transfer, check_run

if TYPE_CHECKING:
    from ..design import Design

_PER_FAMILY = 8
_NUMBERS = ("a", "b", "scale")
_EXTRAS = ("scale", "step_count", "raw_state")


class _Gcd(JobKind[Request, Result]):
    registers = GCD_MAP
    activity = "finding an integer GCD or inverse"
    outputs = "gcd, x, y"
    usage = "`xgcd gcd`, `xgcd invert` or Core"
    example = ("invert", "3 7")
    revealed = (
        *("width", "constant_time", "inverse_only", "modulus", "self_check"),
        *(f"with_{name}" for name in _EXTRAS),
    )

    def traits(self, design: Design, shown: Callable[[str], str]) -> list[str]:
        outputs = "inverse only" if design.inverse_only else "both coefficients"
        if design.modulus:
            outputs += f", modulo {shown(str(design.modulus))}"
        return [f"{design.width} bits", design.tuning, f"{design.timing} time", outputs]

    def stimulus(self, design: Design, random: Random, count: int) -> Iterator[Request]:
        source = Requests(design, random, _PER_FAMILY)
        yield from source.mixed()[: count // 2]
        while True:
            yield source.one()

    def ordinary_requests(self, design: Design, random: Random) -> Iterator[Request]:
        while True:
            modulus = random.getrandbits(design.width) | 1 << design.width - 1 | 1
            modulus = design.built_in_modulus or modulus
            number = random.randrange(modulus)
            scale = random.randrange(modulus) if design.with_scale else 1
            yield Request(number, modulus, constant_time=design.has_mode, scale=scale)

    def to_transfers(
        self, design: Design, request: Request, widths: Mapping[str, int]
    ) -> list[Transfer]:
        if request.constant_time and design.no_bound:
            raise ValueError(design.no_bound)
        _check_modulus(design, request)
        for name in ("scale", "iterations", "montgomery"):
            if getattr(request, name) != getattr(Request, name) and name not in widths:
                raise ValueError(f"the request sets {name}, and the core has no such port")
        fields = {}
        for name, port in widths.items():
            if name == "last":
                continue
            value, width = getattr(request, name), design.width if name in _NUMBERS else port
            if not isinstance(value, int):
                raise TypeError(f"{name} must be an int, not {value!r}")
            if value < 0:
                raise ValueError(f"{name} is negative, and the core's port is unsigned")
            if value >> width:
                raise ValueError(
                    f"{name} has {value.bit_length()} bits, and the core takes {width}"
                )
            fields[name] = int(value)
        return _in_limbs(design, fields) if "last" in widths else [fields]

    def from_transfers(self, transfers: Sequence[Transfer]) -> Result:
        fields = dict(transfers[0])
        if "last" in fields:
            check_run(transfers, same=("status", "iterations"))
            fields["x"] = sum(each["x"] << LIMB_BITS * at for at, each in enumerate(transfers))
            del fields["last"]
        return Result.from_ports(fields)

    def iterations(self, result: Result) -> int:
        return result.iterations

    def operand_bits(self, request: Request) -> int:
        return request.operand_bits

    def reveal(self, capabilities: Mapping[str, int], read: Reader) -> list[object]:
        lacks = (not capabilities[name] for name in ("variable_time", "bezout"))
        width = capabilities["width"]
        modulus = read("b", width) if capabilities["built_in"] else ""
        flags = (bool(capabilities[name]) for name in ("self_check", *_EXTRAS))
        return [width, *lacks, modulus, *flags]

    def to_registers(self, design: Design, request: Request) -> dict[str, tuple[int, int]]:
        _check_modulus(design, request)
        config = GCD_MAP.registers["config"].word(
            operand_bits=request.operand_bits,
            variable_time=not request.constant_time,
            montgomery=request.montgomery,
        )
        names = ["a", "b", "scale"] if design.with_scale else ["a", "b"]
        numbers = {name: (getattr(request, name), _bits(design, vars(request))) for name in names}
        return {"config": (config, WORD_BITS), **numbers}

    def result_registers(self, design: Design, request: Request) -> dict[str, int]:
        bits = _bits(design, vars(request))
        bezout = {} if design.inverse_only else {"y": design.width + 1, "gcd": bits}
        return {"iterations": WORD_BITS, "x": bits, **bezout}

    def from_registers(self, design: Design, status: int, values: Mapping[str, int]) -> Result:
        y = {"y": to_signed(values["y"], design.width + 1)} if "y" in values else {}
        return Result.from_ports({**values, **y, "status": status})


def _check_modulus(design: Design, request: Request) -> None:
    if not agrees_with_modulus(design, request):
        raise ValueError(
            f"the core has the modulus {abridge(str(design.modulus))} built in: "
            f"b must be that, and operand_bits 0 or {design.width}"
        )


def _bits(design: Design, fields: Transfer) -> int:
    """How much of each number has to travel: the job's width, or that of a number that is wider."""
    lengths = (fields[name].bit_length() for name in _NUMBERS if name in fields)
    return max(min(fields["operand_bits"] or design.width, design.width), *lengths)


def _in_limbs(design: Design, fields: Transfer) -> list[Transfer]:
    """The fields of a request as a transfer for each limb, the lowest first."""
    numbers = {name: value for name, value in fields.items() if name in _NUMBERS}
    count = limbs(_bits(design, fields))
    return [
        {
            **fields,
            **{name: (n >> LIMB_BITS * at) % (1 << LIMB_BITS) for name, n in numbers.items()},
            "last": at == count - 1,
        }
        for at in range(count)
    ]


GCD = _Gcd()
