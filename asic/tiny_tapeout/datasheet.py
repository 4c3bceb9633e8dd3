"""What a project says about itself: its title, its summary and ``docs/info.md``."""

from textwrap import wrap

from ...model import Design
from ...model import spi_protocol as spi
from ...model.moduli import MODULI
from ...model.notation.markdown import markdown_table
from ...model.registers import GCD_MAP
from ...rtl import Peripheral
from .example import config_word, example_frames, example_modulus
from .plan import TapeoutPlan
from .template import filled
from .top import RESET_CYCLES

# The pads and the chip's multiplexer delay MISO by about 20 ns, which is a whole cycle at 50 MHz.
_SAFE_RATIO = 2 * spi.CLOCKS_PER_BIT
_WITH_FIELDS = (
    *("config", "command", "status", "error", "interrupt"),
    *("step_count", "debug_select", "debug_format"),
)


def title(design: Design) -> str:
    """As in "256-bit modular inverter"."""
    return f"{design.width}-bit {'modular inverter' if design.inverse_only else 'extended GCD'}"


def summary(design: Design) -> str:
    """One line, with no full stop."""
    work = f"Finds the GCD and the Bezout coefficients of two {design.width}-bit numbers"
    if design.inverse_only:
        modulus = "a built-in number" if design.modulus else "any odd number"
        name = design.modulus if design.modulus in MODULI else modulus
        work = f"Inverts {design.width}-bit numbers modulo {name}"
    return f"{work}{' in constant time' * design.has_bound}, over SPI"


def datasheet(plan: TapeoutPlan, peripheral: Peripheral) -> str:
    """The page, with the three sections that Tiny Tapeout's has."""
    design, command = plan.design, GCD_MAP.registers["command"]
    start = f"Write {command['start'].mask} to `COMMAND`. To use IRQ, first write 1 to `INTERRUPT`."
    if not design.has_bound:
        start = f"Write 0x{config_word(design):X} to `CONFIG`, for variable time. {start}"
    frames = (
        [f"`{frame.sent.hex(' ')}`", f"`{frame.answer.hex(' ')}`", frame.purpose]
        for frame in example_frames(design)
    )
    return filled(
        "info.md",
        purpose=_purpose(design),
        timing=_timing(plan, peripheral),
        engine=design.engine,
        width=design.width,
        clock=_megahertz(plan.clock_hz),
        reset_cycles=RESET_CYCLES,
        recovery_cycles=RESET_CYCLES + spi.IDLE_CLOCKS,
        frame_bytes=spi.FRAME_BYTES,
        write=f"0x{spi.WRITE:04X}",
        all_strobes=f"0x{spi.ALL_STROBES:02X}",
        **{status.name.lower(): f"0x{status:02X}" for status in spi.SpiStatus},
        half_period=spi.HALF_PERIOD_CLOCKS,
        setup=spi.SETUP_CLOCKS,
        hold=spi.HOLD_CLOCKS,
        idle=spi.IDLE_CLOCKS,
        safe_ratio=_SAFE_RATIO,
        safe_sck=_megahertz(plan.clock_hz / _SAFE_RATIO),
        registers=_registers(peripheral),
        fields=_fields(peripheral),
        identity=f"0x{GCD_MAP.identity:08X}",
        operands=f"Write the number to `A`{', and the modulus to `B`' * (not design.modulus)}.",
        start=start,
        results="read the inverse from `X`."
        + " `GCD`, `X` and `Y` are also valid after `NO_INVERSE`." * (not design.inverse_only)
        + " Then read `ERROR` again, since a fault wipes the result." * design.self_check,
        wipe=command["wipe"].mask,
        example_modulus=example_modulus(design),
        example=markdown_table([["MOSI", "MISO", "Step"], *frames]).rstrip(),
    )


def _purpose(design: Design) -> str:
    if not design.inverse_only:
        text = (
            f"It takes two numbers A and B of up to {design.width} bits, not both even. It finds "
            "their GCD, and X and Y for which `A * X + B * Y` is that GCD. If the GCD is 1, X is "
            "the inverse of A modulo B."
        )
    else:
        free = f"an odd B of up to {design.width} bits"
        modulus = "the built-in modulus B" if design.modulus else free
        text = (
            f"It takes a number A of up to {design.width} bits, and finds its inverse X modulo "
            f"{modulus}, so that `A * X mod B` is 1. If there is none, it says so."
        )
    if design.with_scale:
        text += " The result is multiplied by `SCALE`, which is 1 unless you write it."
    if value := design.built_in_modulus:
        text += " In hex, B is:\n\n```\n" + "\n".join(wrap(f"{value:x}", 64)) + "\n```"
    return text


def _timing(plan: TapeoutPlan, peripheral: Peripheral) -> str:
    design, engine = plan.design, peripheral.engine
    cycles = engine.constant_cycles if design.has_bound else engine.max_cycles
    time = f"{cycles * plan.period_ns / 1000:,.1f} microseconds at {_megahertz(plan.clock_hz)}"
    if not design.has_bound:
        return f"A job's time depends on its numbers. It is at most {cycles:,} cycles, or {time}."
    text = f"A job takes {cycles:,} cycles whatever its numbers are, which is {time}."
    if design.has_ram:
        text += (
            f" Moving them in and out of RAM makes it up to {peripheral.binding.max_cycles():,}."
        )
    return text + " With `CONFIG.VARIABLE_TIME` it may end sooner." * design.has_mode


def _registers(peripheral: Peripheral) -> str:
    rows: list[list[object]] = [["Address", "Register", "Words", "Access", "Meaning"]]
    for name, words in peripheral.sizes.items():
        each = GCD_MAP.registers[name]
        access = "read" if name == "b" and peripheral.design.modulus else each.access.value
        rows.append([f"0x{each.offset:04X}", f"`{name.upper()}`", words, access, each.meaning])
    return markdown_table(rows).rstrip()


def _fields(peripheral: Peripheral) -> str:
    """Those that do something on this design."""
    has = peripheral.capabilities
    absent = {name for name in ("montgomery", "variable_time") if not has[name]}
    absent |= set() if peripheral.debug else {"resume", "paused"}
    rows = [["Field", "Mask", "Meaning"]]
    for name in _WITH_FIELDS:
        for field in (
            peripheral.register_map.registers[name].fields if name in peripheral.sizes else ()
        ):
            if field.name not in absent:
                rows.append([f"`{name}.{field.name}`".upper(), f"0x{field.mask:X}", field.meaning])
    return markdown_table(rows).rstrip()


def _megahertz(hertz: float) -> str:
    """Rounded down, since each is a limit."""
    return f"{hertz // 100_000 / 10:g} MHz"
