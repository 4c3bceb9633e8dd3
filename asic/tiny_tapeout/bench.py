"""A project's ``test/test.py``, which must run without xgcd, and so is told what it needs."""

from ...model import spi_protocol as spi
from ...model.registers import GCD_MAP
from ...rtl import Peripheral
from .example import config_word, example_frames
from .plan import TapeoutPlan
from .template import filled
from .top import RESET_CYCLES

_USED = (
    *("id", "capabilities", "config", "command", "error", "cycles", "interrupt"),
    *("a", "b", "scale", "x", "y", "gcd"),
)


def bench_source(plan: TapeoutPlan, peripheral: Peripheral) -> str:
    """The file, with the constants of this design at its head."""
    design, registers = plan.design, GCD_MAP.registers
    command, error = registers["command"], registers["error"]
    frames = (f'    ("{f.sent.hex()}", "{f.answer.hex()}"),\n' for f in example_frames(design))
    groups: dict[str, dict[str, object]] = {
        "The design. It has a MODULUS if one is built in. MODE is what CONFIG gets.": {
            "width": design.width,
            "modulus": hex(design.built_in_modulus) if design.built_in_modulus else None,
            "has_bezout": not design.inverse_only,
            "has_scale": design.with_scale,
            "mode": hex(config_word(design)),
            "constant_cycles": peripheral.engine.constant_cycles if design.has_bound else None,
            "max_cycles": peripheral.binding.max_cycles(),
        },
        "The clock's period, and the least times in cycles.": {
            "clock_ns": plan.period_ns,
            "reset_cycles": RESET_CYCLES,
            "half_period_clocks": spi.HALF_PERIOD_CLOCKS,
            "hold_clocks": spi.HOLD_CLOCKS,
            "idle_clocks": spi.IDLE_CLOCKS,
        },
        "The frame's flags, and its statuses.": {
            "write": hex(spi.WRITE),
            "all_strobes": hex(spi.ALL_STROBES),
            "ok": hex(spi.SpiStatus.OK),
            "again": hex(spi.SpiStatus.AGAIN),
        },
        "The registers' addresses.": {name: hex(registers[name].offset) for name in _USED},
        "Bits of COMMAND, INTERRUPT and ERROR.": {
            **{name: command[name].mask for name in ("start", "wipe")},
            "enable": registers["interrupt"]["enable"].mask,
            **{name: error[name].mask for name in ("no_inverse", "bad_operands")},
        },
        "The frames in docs/info.md, and their answers.": {"example": f"[\n{''.join(frames)}]"},
    }
    blocks = (
        "\n".join([f"# {title}", *(f"{name.upper()} = {value}" for name, value in group.items())])
        for title, group in groups.items()
    )
    return filled("test.py", constants="\n\n".join(blocks))
