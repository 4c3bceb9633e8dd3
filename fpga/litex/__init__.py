"""Adding a peripheral to a LiteX system. No other part of xgcd needs LiteX."""

import re

from ...host.errors import InputError
from ...model import PRESETS, Design, DesignError
from ...model.poly import Ring
from ...model.presets import preset_key

try:
    from litex.soc.integration.soc import SoC
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"xgcd.fpga.litex needs the extra xgcd[litex], since {error.name} is missing: "
        "run `pip install '.[litex]'` in xgcd's source folder",
        name=error.name,
    ) from None

from .peripheral import LitexPeripheral
from .region import choose_region

__all__ = ["add_xgcd"]

_MAX_NAME_LENGTH = 32


def add_xgcd(
    soc: SoC,
    design: Design | str,
    *,
    name: str = "xgcd",
    origin: int | None = None,
    interrupt: bool = True,
    debug: bool = False,
) -> LitexPeripheral:
    """Puts a peripheral on the main bus of ``soc``, in its ``sys`` clock domain.

    Args:
        soc: A system that is not yet finalized.
        design: A design, or the name of a preset.
        name: That of the submodule, the region and the interrupt. In capitals, it starts the
            constants in LiteX's headers.
        origin: The region's address. By default it is ``soc.mem_map[name]``, or else the first
            free one that is uncached.
        interrupt: Take an interrupt line, if the system has interrupts.
        debug: Add the debug mode.

    Raises:
        DesignError: There is no such preset, or the design cannot have the debug mode.
        InputError: Another argument cannot be used. After either error ``soc`` is as it was.
    """
    # LiteX refuses with an exception that has no message and takes `sys.stderr` away, so all that
    # it would refuse is checked first.
    if not isinstance(soc, SoC):
        raise InputError(f"soc must be a LiteX SoC, not {soc!r}")
    if soc.finalized:
        raise InputError("the SoC is already finalized: add the peripheral before building it")
    for option, value in {"interrupt": interrupt, "debug": debug}.items():
        if not isinstance(value, bool):
            raise InputError(f"{option} must be True or False, not {value!r}")
    design = _named_design(design)
    constants = _constants(design)
    _check_name(soc, name, [*constants, "INTERRUPT"])
    region = choose_region(soc, name, origin)
    interrupt = interrupt and soc.irq.enabled
    if interrupt and name not in soc.irq.locs and len(soc.irq.locs) >= soc.irq.n_locs:
        raise InputError(f"no interrupt line is free for {name}: give interrupt=False, and poll")
    if not interrupt and name in soc.irq.locs:
        raise InputError(f"the SoC keeps an interrupt line for {name}, but interrupt is False")
    peripheral = LitexPeripheral(soc, design, name, debug=debug)

    soc.add_module(name, peripheral)
    soc.bus.add_slave(name, peripheral.bus, region)
    if interrupt:
        soc.irq.add(name, use_loc_if_exists=True)
    for suffix, constant in constants.items():
        soc.add_constant(f"{name}_{suffix}", constant)
    return peripheral


def _named_design(design: object) -> Design:
    if isinstance(design, Design):
        return design
    if not isinstance(design, str):
        raise InputError(f"design must be a Design or a preset's name, not {design!r}")
    preset = PRESETS.get(preset_key(design))
    if preset is None:
        raise DesignError(f"there is no preset {design!r}: choose from {', '.join(PRESETS)}")
    return preset


def _constants(design: Design) -> dict[str, int | str]:
    """What firmware can know of the core when it is compiled. LiteX adds where it is."""
    if design.ring:
        ring = Ring.parse(design.ring)
        return {"ENGINE": design.engine, "DEGREE": ring.degree, "PRIME": ring.prime}
    modulus = {"MODULUS": str(design.modulus)} if design.modulus else {}
    return {"ENGINE": design.engine, "WIDTH": design.width, **modulus}


def _check_name(soc: SoC, name: object, suffixes: list[str]) -> None:
    """It goes into C, Verilog and a linker script, and LiteX changes its case on the way."""
    if not isinstance(name, str) or not re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name):
        raise InputError(
            "name must be text of small ASCII letters and digits that starts with a letter, "
            f"with any _ between them, not {name!r}"
        )
    if len(name) > _MAX_NAME_LENGTH:
        raise InputError(f"name has {len(name)} characters; the limit is {_MAX_NAME_LENGTH}")
    others = [*soc.bus.regions, *soc.bus.io_regions, *soc.bus.slaves]
    others += getattr(getattr(soc, "cpu", None), "interrupts", ())
    if (
        hasattr(soc, name)
        or name in map(str.lower, others)
        or any(f"{name.upper()}_{suffix}" in soc.constants for suffix in suffixes)
    ):
        raise InputError(f"the SoC already uses the name {name!r}: give another with name=")
