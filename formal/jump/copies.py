"""Each register or sum that a row has twice, for speed, equals what it stands for."""

from collections.abc import Sequence
from itertools import product

from ...model import Design
from ...rtl.jump.loop import formats
from ..lib.circuit import FlatCircuit, Net, counting
from ..lib.errors import NotProvedError


def merge_copies(circuit: FlatCircuit) -> None:
    """Each register of a slot's early word takes what one of its lowest word takes.

    That is so in a wipe and otherwise. It then becomes a wire from that register.
    """
    for path in circuit.paths(r"engine\.loop\..*\.slot\d+_early_copy0"):
        original = path.replace("_early_", "_low_")
        for copy in circuit[path]:
            written, initial = circuit.registers.pop(copy), circuit.initial.pop(copy)
            twins = [
                net
                for net in circuit[original]
                if circuit.initial[net] == initial
                and _built_alike(circuit, written, circuit.registers[net])
            ]
            if not twins:
                raise NotProvedError(f"found that {path} is no copy of {original}")
            # Of registers that are alike, the one at the same place keeps the slices alike too.
            same_place = circuit[original][circuit[path].index(copy)]
            circuit.gates[copy] = ("same", (same_place if same_place in twins else twins[-1],))


def prove_low_bits(circuit: FlatCircuit, design: Design) -> None:
    """A row's ``low`` and ``early`` are the lowest bits of its result, whatever the state.

    The three are run on every value of the places that they read in the row's last two words. The
    early slice has those places again, from the same gates on the same registers. Those of
    f and g are what the chooser reads.
    """
    steps = design.steps
    for row, letter in enumerate("fg"):
        for port, name in ((letter, "low"), (f"early_{letter}", "early")):
            read = circuit.get(f"engine.loop.chooser.{port}")
            if read and read != circuit[f"engine.loop.fg.row{row}.{name}"]:
                raise NotProvedError(f"found that the chooser's {port} is not from row {letter}")
    for letters, row in product(formats(design), (0, 1)):
        path = f"engine.loop.{letters}.row{row}"
        places = [
            n for w in ("left", "right") for n in circuit[f"{path}.{w}"][steps - 1 : 2 * steps]
        ]
        places = list(dict.fromkeys(net for net in places if net not in ("0", "1")))
        cases = dict(zip(places, counting(len(places)), strict=True))
        for name in circuit.paths(rf"{path}\.(low|early)"):
            known = dict(cases)
            for net, wanted in zip(circuit[name], circuit[f"{path}.result_word"], strict=False):
                _recognise(circuit, net, places, known)
                if circuit.evaluate(net, known) != circuit.evaluate(wanted, known):
                    raise NotProvedError(f"found that {name} is not the result's lowest bits")


def _recognise(
    circuit: FlatCircuit, net: Net, places: Sequence[Net], known: dict[Net, int]
) -> None:
    """Gives each net behind ``net`` that is built like one of the ``places`` that one's value."""
    waiting, seen = [net], set(known)
    while waiting:
        if (net := waiting.pop()) not in seen:
            seen.add(net)
            if twins := [place for place in places if _built_alike(circuit, net, place)]:
                known[net] = known[twins[0]]
            elif net in circuit.gates:
                waiting += circuit.gates[net][1]


def _built_alike(circuit: FlatCircuit, first: Net, second: Net) -> bool:
    """Whether two nets come from the same kinds of gates on the same nets."""

    def original(net: Net) -> Net:
        kind, reads = circuit.gates.get(net, ("", ()))
        return reads[0] if kind == "same" else net

    waiting, seen = [(first, second)], set()
    while waiting:
        ours, theirs = pair = tuple(map(original, waiting.pop()))
        if ours != theirs and pair not in seen:
            seen.add(pair)
            left, right = circuit.gates.get(ours), circuit.gates.get(theirs)
            if not left or not right or left[0] != right[0]:
                return False
            waiting += zip(left[1], right[1], strict=True)
    return True
