"""A peripheral keeps its bus's rules, and its adapter carries each transfer faithfully."""

from amaranth.hdl import Cat, Mux, Signal, Value

from ...model import Design
from ...model.registers import GCD_REGISTERS
from ...rtl import BUSES
from ..lib.harness import Harness
from ..lib.verilog import declarations, ram_storage
from .device import ENGINE, PeripheralCopy, none_of
from .rules import apb, axi4_lite, wishbone
from .rules.common import Traffic

# Each bus's rules, and the most cycles that a transfer waits for its response, unless stalled.
_RULES = {"wishbone": (wishbone.check, 1), "axi4-lite": (axi4_lite.check, 4), "apb": (apb.check, 1)}
#: The buses that :func:`transfers` is for. SPI has a proof of its own.
PARALLEL = tuple(_RULES)

# These stand for a word of a window, and wait as it does.
_STREAMS = ("operand", "result")

# The widest of an adapter's registers that is too narrow for data: an AXI response code.
_CODE_BITS = 2
# The cycles that erasing the windows of a design of one word adds to a cover.
_ERASING = 6


def transfers(design: Design, bus: str, *, debug: bool = False) -> Harness:
    """After the first reset, for any engine and any master that keeps the rules of ``bus``:

    - The peripheral keeps them too.
    - Each transfer makes one access on the neutral bus, and gets that access's answer.
    - The answer is an error exactly for an unmapped address, or a write to a read-only register.
    - The adapter holds data only while it offers that data in a read's response.
    """
    check, patience = _RULES[bus]
    reach = 9 + _ERASING * design.has_ram
    device = PeripheralCopy(
        design, bus, debug=debug, engine=False, reach=reach, induction=patience + 2
    )
    h = device.h
    ports = {
        name.removeprefix("wb_").removeprefix("s_axi_"): device.core[name]
        for name in BUSES[bus].PORTS
    }
    reads, writes = check(h, ports, device.reset, patience, device.stall)
    _carry(device, "read", reads, device.read, device.address)
    request = Cat(device.address, device.write_data, device.strobes)
    _carry(device, "write", writes, device.write, request)
    _neutral_bus(device)
    _leftovers(device, reads, writes)
    if device.may_stall:
        _stalls(device)
    if bus == "axi4-lite":
        _outputs_are_registered(device)
        h.lemma("taken_error_is_gone", ~device.reset.over | writes.offered | ~writes.error)
        wiped = h.past(h.past(device.reset.over & device.commands("wipe")))
        h.cover("response_outlives_wipe", wiped & reads.offered & Cat(reads.data).any())
    return h


def _carry(
    device: PeripheralCopy, name: str, traffic: Traffic, access: Value, request: Value
) -> None:
    """The transfers of one direction are its accesses on the neutral bus."""
    h, over = device.h, device.reset.over
    answer, response = device.error, traffic.error
    if traffic.data is not None:
        answer, response = Cat(answer, device.read_data), Cat(response, traffic.data)
    kept = Signal(len(answer), name=f"{name}_answer")
    due = Mux(h.past(access), answer, kept)
    h.m.d.sync += kept.eq(due)

    with h.m.If(over):
        h.claim(f"one_access_for_each_{name}", access == traffic.begins)
        h.claim(f"{name}_request", ~access | (request == traffic.request))
        with h.m.If(traffic.offered):
            h.claim(f"{name}_response", ~access & (response == due))
            h.cover(f"{name}_fails", traffic.error)
            h.cover(f"{name}_succeeds", ~traffic.error)
        if traffic.data is not None:
            h.claim("no_data_outside_a_response", traffic.offered | (traffic.data == 0))
            h.cover("data", traffic.data.any())


def _neutral_bus(device: PeripheralCopy) -> None:
    """Both sides of the neutral bus keep its rules, and its errors follow the map."""
    h, over, read, write = device.h, device.reset.over, device.read, device.write
    mapped = Cat(device.at(name) for name in device.sizes).any()
    accessed, has_data = h.past(over & (read | write)), h.past(over & read & mapped)
    refused = h.past(over & ((read & ~mapped) | (write & ~device.at_writable())))
    place, last = device["calls.place"], device["calls.last_place"]
    with h.m.If(over):
        h.lemma("call_stays_in_its_windows", (place <= last) & (last < device.sizes["a"]))
        h.claim("accesses_are_apart", read + write + accessed <= 1)
        h.claim("error_follows_the_map", device.error == refused)
        h.claim("data_only_for_a_read", has_data | (device.read_data == 0))


def _stalls(device: PeripheralCopy) -> None:
    """Only a window whose RAM is being erased holds up a transfer, and no access meets that."""
    h, clearing = device.h, device["windows.clearing"]
    names = [name for name in device.sizes if GCD_REGISTERS[name].is_window or name in _STREAMS]
    windows = Cat(map(device.at, names)).any()
    was_held = h.past(h.past(device.reset.over & device.stall))
    with h.m.If(device.reset.over):
        h.lemma("erasing_is_busy", clearing | ~device["windows.eraser.erasing"])
        h.claim("stalls_only_to_erase", ~device.stall | (windows & (clearing | device["wiping"])))
        h.claim("no_access_to_erasing_ram", ~((device.read | device.write) & windows & clearing))
        h.cover("write_has_waited", was_held & device.write & windows)
        h.cover("operand_has_waited", was_held & device.write & device.at("operand"))


def _leftovers(device: PeripheralCopy, reads: Traffic, writes: Traffic) -> None:
    """What the adapter's flip-flops hold, since a wipe leaves them alone."""
    h, changed = device.h, device.changed(in_block=False)
    if not changed:
        return
    wide = {path: c for path, c in changed.items() if len(device.flip_flops[path]) > _CODE_BITS}
    active = Cat(device.read, device.write, reads.offered, writes.offered).any()
    idle = ~active & ~h.past(device.read | device.write | device.stall)
    with h.m.If(device.reset.over):
        h.claim("idle_adapter_is_clear", ~idle | none_of(changed))
        if wide:
            h.claim("taken_data_is_gone", reads.offered | none_of(wide))


def _outputs_are_registered(device: PeripheralCopy) -> None:
    """Only the reset has a path to an output: with it, a twin in the same state has the same."""
    h, core = device.h, device.core
    twin, outputs = h.place("twin"), declarations(h.verilog).outputs[""]
    stored = [path for path in ram_storage(h.verilog) if not path.startswith(ENGINE)]
    shared = [*device.flip_flops, *stored, BUSES["axi4-lite"].RESET]
    with h.m.If(core.same_as(twin, shared)):
        h.claim("no_path_through", core.same_as(twin, outputs))
        h.cover("twin_has_other_inputs", core["s_axi_arvalid"] != twin["s_axi_arvalid"])
