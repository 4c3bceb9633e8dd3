"""A driver on a peripheral with the self-check, of which one flip-flop flips during a call."""

import itertools
import random
from collections import Counter
from typing import NamedTuple

import pytest
from device_bench import answer
from device_checking import checking_core
from device_library import OBJECT_BYTES, Device, Status
from rv32 import number

from xgcd.model import spi_protocol as spi
from xgcd.model.registers import GCD_REGISTERS
from xgcd.rtl import BUSES

M, BITS = 2**33 + 13, 34
NUMBERS = (13**9, 3**21)
# The edges from a flip until a read can show it.
NOTICE = 2


class Way(NamedTuple):
    """One kind of inversion. An even modulus takes the windows, and an odd one a call."""

    x: int
    m: int
    interrupt: bool
    is_prepared: bool = False

    def set_up(self, library, core):
        """Resets the core, and returns what inverts."""
        device, modulus = Device(), bytearray(OBJECT_BYTES)
        core.master.reset()
        assert library.invoke("probe", device, core.port(interrupt=self.interrupt)) is Status.OK
        if self.is_prepared:
            library.invoke("prepare", device, modulus, number(self.m, BITS), BITS)
        name, first = ("invert_prepared", modulus) if self.is_prepared else ("invert", device)
        # The modulus points to the device, which must last as long.
        return lambda _=device: library.call(name, first, self.x, self.m, BITS)


def ways(moduli=(M, M + 1), preparing=(False, True)):
    each = itertools.starmap(Way, itertools.product(NUMBERS, moduli, (False, True), preparing))
    return [way for way in each if way.m % 2 or not way.is_prepared]


def strike_each(library, core, count, only="", kinds=None):
    """Checks a call for each of ``count`` flips, or for all, and yields their reports' reasons.

    The flip-flops are those that have ``only`` in their names. Each reason comes with the flip, and
    with whether the driver was watching. It watches until its last check, but a wipe in the first
    fifth of a job may clear a report.
    """
    master, rng, lengths, last_checks = core.master, random.Random(1), {}, {}
    for way in kinds or ways():
        invert = way.set_up(library, core)
        start = master.cycles()
        assert invert().reason is Status.OK
        lengths[way] = master.cycles() - start
        last_checks[way] = lengths[way] - master.since_last_check()

    chosen = [flop for flop in core.flip_flops if only in flop]
    longest = max(lengths.values())
    if count:
        flops = itertools.islice(itertools.cycle(chosen), count)
        flips = [(flop, rng.randint(1, longest)) for flop in flops]
    else:
        flips = itertools.product(chosen, range(1, longest + 1))
    for flop, edge in flips:
        way = rng.choice(list(lengths))
        invert = way.set_up(library, core)
        master.strike(*core.flip_flops[flop], edge)
        outcome, right = invert(), answer("invert", way.x, way.m, BITS)
        where = f"{flop} after edge {edge} of {way}"
        assert outcome[:2] == right, where
        assert not way.is_prepared or invert()[:2] == right, where
        # Such a flip can spoil a frame, which may be the one that enables the interrupt.
        is_in_frame = core.bus == "spi" and not flop.startswith("bus.peripheral.")
        assert is_in_frame or not master.times_stuck(), where
        yield where, lengths[way] / 5 < edge <= last_checks[way] - NOTICE, outcome.reason


def check_campaign(library, core, count, only="", kinds=None):
    """Returns how often each reason came."""
    reasons = Counter()
    for flip, is_watched, reason in strike_each(library, core, count, only, kinds):
        is_outvoted = flip.startswith(("bus.sck", "bus.cs_n", "bus.mosi"))
        allowed = {Status.OK} if is_outvoted else {Status.DEVICE_FAULT}
        assert reason in allowed or (reason is Status.OK and not is_watched), (flip, reason)
        reasons[reason.name] += 1
    return reasons


def test_each_flip_flop_of_the_handshakes_and_the_report_in_each_cycle(library):
    for only in ("answering", "bus_error", "wiping", ".fault."):
        assert check_campaign(library, checking_core("full", "wishbone"), 0, only)


def test_each_flip_flop_once(library):
    core = checking_core("full", "wishbone")
    check_campaign(library, core, len(core.flip_flops))


@pytest.mark.slow
@pytest.mark.parametrize("bus", BUSES)
def test_each_flip_flop_in_each_cycle(library, bus):
    """A call on SPI takes some 10,000 cycles, so there each has two of them."""
    core = checking_core("full", bus)
    count = 2 * len(core.flip_flops) * (bus == "spi")
    print(len(core.flip_flops), "flip-flops:", check_campaign(library, core, count))


@pytest.mark.slow
def test_a_built_in_modulus(library):
    core = checking_core("built-in", "wishbone")
    print(check_campaign(library, core, 20 * len(core.flip_flops), kinds=ways([M])))


@pytest.mark.slow
def test_no_flip_in_a_frame_turns_a_start_into_a_wipe():
    check_start_frame(checking_core("full", "spi"))


def check_config_after_a_flip(core):
    master, config = core.master, GCD_REGISTERS["config"].offset
    master.reset()
    master.transfer(True, config, BITS)
    master.strike(*core.flip_flops["bus.peripheral.registers.bus_read_data[0]"], 1)
    assert master.transfer(False, GCD_REGISTERS["x"].offset, 0) == 1
    assert master.transfer(False, config, 0) == 0, "CONFIG shows an edge after the flip"


def test_config_shows_the_wipe_to_the_very_next_transfer():
    check_config_after_a_flip(checking_core("full", "wishbone"))


def check_start_frame(core):
    master, command, error = core.master, GCD_REGISTERS["command"], GCD_REGISTERS["error"]
    flop = core.flip_flops[f"bus.word[{command['wipe'].offset}]"]
    for edge in range(1, spi.CLOCKS_PER_BIT * spi.FRAME_BITS + 16):
        master.reset()
        master.strike(*flop, edge)
        master.transfer(True, command.offset, command["start"].mask)
        master.idle(16)
        assert master.transfer(False, error.offset, 0) & error["fault"].mask, f"edge {edge}"


@pytest.mark.slow
def test_the_released_driver_takes_no_wrong_result(released_library):
    core, kinds = checking_core("full", "apb"), ways([M], [False])
    reasons = Counter(reason for *_, reason in strike_each(released_library, core, 0, "", kinds))
    print(reasons)
    assert reasons[Status.DEVICE_ERROR] > reasons[Status.OK]
