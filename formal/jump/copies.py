"""Each register or sum that a row has twice, for speed, equals what it stands for."""

from collections.abc import Collection, Sequence
from itertools import product

from ...model import Design
from ...rtl.jump.loop import formats
from ..lib.sby import UnprovedError
from .circuit import FlatCircuit, Net, counting


def merge_copies(circuit: FlatCircuit, design: Design) -> None:
    """A row's copies of the entries' low bits, and its early slice's copy of the select lines:

    Each takes what its original takes, in a wipe and otherwise. It then becomes a wire from that.
    """
    for letters, row in product(formats(design), (0, 1)):
        column = f"engine.loop.{letters}"
        originals = {
            "(own|early)_first": f"{column}.first_word",
            "(own|early)_second": f"{column}.second_word",
            "early_terms": f"{column}.row{row}.terms_copy0",
        }
        for names, original in originals.items():
            for path in circuit.paths(rf"{column}\.row{row}\.{names}_copy0"):
                for copy, net in zip(circuit[path], circuit[original], strict=False):
                    ours, theirs = circuit.registers.pop(copy), circuit.registers[net]
                    alike = _built_alike(circuit, ours, theirs)
                    if not alike or circuit.initial.pop(copy) != circuit.initial[net]:
                        raise UnprovedError(f"found that {path} is no copy of {original}")
                    circuit.gates[copy] = ("same", (net,))


def prove_low_bits(circuit: FlatCircuit, design: Design) -> None:
    """A row's ``low`` and ``early`` are the lowest bits of its result, whatever the state.

    The three are run on every value of the places that they read in the row's last two words. The
    early slice has those places again, from the same gates on the same registers.
    """
    steps = design.steps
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
                    raise UnprovedError(f"found that {name} is not the result's lowest bits")


def held_lines(
    circuit: FlatCircuit,
    row: str,
    names: Sequence[str],
    asked: Sequence[Net],
    settings: Collection[int],
) -> dict[Net, int]:
    """For each net that repeats one of the lines ``asked`` a cycle later, that line's mask.

    The row's registers with these ``names`` hold the lines in turn, packed or not. They are run on
    each of the ``settings``, with no rest. A line beyond those asked must be 1, and has no mask.
    """
    everywhere = (1 << len(settings)) - 1
    wanted = [
        sum((high >> index & 1) << case for case, high in enumerate(settings))
        for index in range(len(asked))
    ]
    before = {circuit["engine.reducer.rest"][0]: 0, **dict(zip(asked, wanted, strict=True))}
    masks, start = {}, 0
    for name in names:
        for path in circuit.paths(rf"{row}\.{name}_copy\d+"):
            now = {net: circuit.evaluate(circuit.registers[net], before) for net in circuit[path]}
            (unpacked,) = circuit.paths(path.replace("_copy", "_lines")) or [path]
            lines = circuit[unpacked]
            for index, net in enumerate(lines, start):
                is_asked = index < len(asked)
                if (circuit.evaluate(net, now) ^ (wanted[index] if is_asked else -1)) & everywhere:
                    raise UnprovedError(f"found a wrong select line in {unpacked}")
                masks[net] = is_asked << index
        start += len(lines)
    return masks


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
