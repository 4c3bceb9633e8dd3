"""The sequencer and the loop keep the timetable."""

from amaranth.hdl import Value

from ...model import Design
from ...model.limb.schedule import Arrangement
from ..lib.harness import Copy, Harness
from .timed import WipedCore
from .timetable import Timetable


def timetable(design: Design) -> Harness:
    """From any wipe on, the passes keep the :class:`Timetable`, whatever the inputs do."""
    wiped = WipedCore(design, induction=3)
    wiped.jobs.lemmas(**_delays(wiped.shape, wiped.core, wiped.time))
    for name, fact in wiped.time.of_passes().items():
        wiped.claim(name, fact)
    return wiped.cover("job", wiped.time.due)


def _delays(shape: Arrangement, core: Copy, time: Timetable) -> dict[str, Value]:
    """What the sequencer's two shift registers hold."""
    held: dict[str, Value] = {}
    for stage in range(1, shape.shortest_pass):
        held[f"begun_{stage}"] = time.since == stage - 1
    for stage in range(1, shape.written - shape.turns - 1):
        slot = time.at(stage)
        held[f"ended_{stage}"] = (
            slot.last & slot.has_turn(shape.turns - 1) & (slot.final | slot.closing)
        )
    return {name: core[f"engine.sequencer.{name}"] == value for name, value in held.items()}
