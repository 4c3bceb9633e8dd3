"""Flips flip-flops in jump cores, with and without the self-check, and counts the outcomes."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from random import Random

from xgcd.formal.fault_injection import OTHER, RIGHT, VOID, WRONG_OK, Campaign, Flip
from xgcd.host.sim.netlist import netlist
from xgcd.model import MODULI, PRESETS, Design, Request
from xgcd.model.notation.markdown import markdown_table
from xgcd.rtl import make_engine

NARROW = Design(engine="jump", width=8, steps=2, carry_spacing=3)
WIDE = PRESETS["inverse255"]

#: The runs for one request, from a seeded generator, the job's cycles and the core.
Runs = Callable[[Random, range, Campaign], list[list[Flip]]]


def every_flip(draw: Random, cycles: range, core: Campaign) -> list[list[Flip]]:
    """Each flip-flop in each cycle."""
    return [[flip] for flip in product(cycles, core.flip_flops)]


def sampled(pick: Callable[[Random, range, Campaign], list[Flip]], count: int = 25_000) -> Runs:
    """So many runs from ``pick``."""
    return lambda draw, cycles, core: [pick(draw, cycles, core) for _ in range(count)]


def one(draw: Random, cycles: range, core: Campaign) -> list[Flip]:
    """Any flip-flop in any cycle."""
    return [(draw.choice(cycles), draw.choice(core.flip_flops))]


def two_apart(draw: Random, cycles: range, core: Campaign) -> list[Flip]:
    """Two, each in a cycle of its own choosing."""
    return [(draw.choice(cycles), place) for place in draw.sample(core.flip_flops, 2)]


def two_at_once(draw: Random, cycles: range, core: Campaign) -> list[Flip]:
    """Any two in one cycle."""
    return list(product([draw.choice(cycles)], draw.sample(core.flip_flops, 2)))


def neighbours(draw: Random, cycles: range, core: Campaign) -> list[Flip]:
    """Two neighbouring bits of a register, in one cycle."""
    return list(product([draw.choice(cycles)], draw.choice(core.neighbours)))


def narrow_requests(draw: Random) -> Iterator[Request]:
    """Any operands, so that some are bad and some have no inverse, in both kinds of time."""
    while True:
        yield Request(draw.getrandbits(8), draw.getrandbits(8), constant_time=draw.random() < 0.5)


def wide_requests(draw: Random) -> Iterator[Request]:
    """Any number modulo 2^255 − 19."""
    while True:
        yield Request(draw.randrange(1, MODULI["p25519"]), MODULI["p25519"])


def measure(design: Design, runs: Runs, requests: int, jobs: int) -> Counter[str]:
    """The outcomes over so many requests."""
    campaign, draw, endings = Campaign(netlist(design)), Random(1), Counter[str]()
    source = (narrow_requests if design.width == NARROW.width else wide_requests)(draw)
    for _ in range(requests):
        right = design.model(request := next(source))
        cycles = campaign.cycles(make_engine(design).cycles(right.iterations)[0])
        flips = runs(draw, cycles, campaign)
        endings += campaign.run(request, right, flips, jobs=jobs)
    return endings


def main() -> None:
    """Prints a table."""
    checked = replace(WIDE, self_check=True)
    rows = [
        ("8 bits, no check", "one, each in turn", NARROW, every_flip, 100, 2),
        ("8 bits", "one, each in turn", replace(NARROW, self_check=True), every_flip, 100, 2),
        ("255 bits, no check", "one, at random", WIDE, sampled(one, 10_000), 1, 1),
        ("255 bits", "one, at random", checked, sampled(one), 10, 1),
        ("255 bits", "two, at any two times", checked, sampled(two_apart), 4, 1),
        ("255 bits", "two neighbours at once", checked, sampled(neighbours), 4, 1),
        ("255 bits", "any two at once", checked, sampled(two_at_once), 4, 1),
    ]
    table = [["Core", "Flips", "Runs", "Right", "Void", "Wrong with `OK`", "Other"]]
    for core, flips, design, runs, requests, jobs in rows:
        endings = measure(design, runs, requests, jobs)
        counts = [endings.total(), *(endings[name] for name in (RIGHT, VOID, WRONG_OK, OTHER))]
        table.append([core, flips, *(f"{count:,}" for count in counts)])
    print(markdown_table(table))


if __name__ == "__main__":
    main()
