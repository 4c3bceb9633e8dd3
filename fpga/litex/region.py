"""Where a peripheral lies in a LiteX system's address space."""

from litex.soc.integration.soc import SoC, SoCRegion

from ...host.errors import InputError
from ...model.registers import ADDRESS_BITS

_SIZE = 1 << ADDRESS_BITS


def choose_region(soc: SoC, name: str, origin: object) -> SoCRegion:
    """An uncached region at ``origin``, or where the memory map has ``name``, or else anywhere.

    Raises:
        InputError: The place that was asked for does not serve, or none is free.
    """
    if origin is None:
        origin = soc.mem_map.get(name)
    taken = _taken(soc, name)
    address = _first_free(soc, name, taken) if origin is None else _checked(soc, origin, taken)
    return SoCRegion(origin=address, size=_SIZE, cached=False)


def _taken(soc: SoC, name: str) -> dict[str, range]:
    """The addresses of all else, which LiteX's own allocator does not know in full.

    It sees neither the CSRs, whose region is added last, nor the rest of the memory map. So it
    would put the peripheral on top of the CSRs of a system without a CPU.
    """
    sizes = {"csr": 4 << soc.csr.address_width}
    planned = {
        other: range(start, start + sizes.get(other, 1))
        for other, start in soc.mem_map.items()
        if other != name and start is not None
    }
    return planned | {
        other: range(region.origin, region.origin + region.size_pow2)
        for other, region in soc.bus.regions.items()
    }


def _overlapped(origin: int, taken: dict[str, range]) -> str | None:
    end = origin + _SIZE
    return next((name for name, at in taken.items() if at.start < end and origin < at.stop), None)


def _first_free(soc: SoC, name: str, taken: dict[str, range]) -> int:
    for area in soc.bus.io_regions.values():
        origin: int = _round_up(area.origin)
        while other := _overlapped(origin, taken):
            origin = _round_up(taken[other].stop)
        if origin + _SIZE <= area.origin + area.size:
            return origin
    raise InputError(f"the SoC has no {_SIZE // 1024} KiB of uncached addresses free for {name}")


def _round_up(address: int) -> int:
    return address + -address % _SIZE


def _checked(soc: SoC, origin: object, taken: dict[str, range]) -> int:
    if type(origin) is not int:
        raise InputError(f"origin must be an integer, not {origin!r}")
    if origin % _SIZE:
        raise InputError(f"origin must be a multiple of {_SIZE:#x}, not {origin:#x}")
    if not soc.bus.check_region_is_io(SoCRegion(origin=origin, size=_SIZE)):
        areas = soc.bus.io_regions.values()
        spans = ", ".join(f"{at.origin:#x} to {at.origin + at.size - 1:#x}" for at in areas)
        raise InputError(f"origin must be uncached ({spans or 'nothing is'}), not {origin:#x}")
    if other := _overlapped(origin, taken):
        raise InputError(f"a region at {origin:#x} would overlap {other}")
    return origin
