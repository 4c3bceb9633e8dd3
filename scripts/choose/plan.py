"""The designs that ``xgcd choose`` is fitted to, and those that are held out to find its error.

Decide whether a design is held out before measuring it, and leave it so. The most informative come
first. Those in ``docs/sweep.csv`` and ``docs/reports`` are copied from there, and are not listed.
"""

from dataclasses import dataclass

from xgcd.host.choice.estimator import candidates
from xgcd.host.choice.targets import ECP5, SKY130, Technology
from xgcd.model import Design


@dataclass(frozen=True)
class Planned:
    """One measurement."""

    target: Technology
    design: Design
    held_out: bool
    stage: str


def fitted(
    target: Technology, engine: str, width: int, *, gcd: bool = False, **tuning: int
) -> Planned:
    """The design with this ``tuning`` that ``xgcd choose`` would offer, at the last stage."""
    offered = candidates(engine, target, width, inverse_only=not gcd)
    (design,) = (each for each in offered if tuning.items() <= each.options.items())
    return Planned(target, design, False, target.last_stage)


def held_out(planned: Planned, stage: str | None = None) -> Planned:
    """The same, left out of the fit. It may stop at an earlier ``stage``, to save time."""
    return Planned(planned.target, planned.design, True, stage or planned.stage)


#: The stored reports that are held out.
HELD_OUT_REPORTS = ("ecp5-sict1024.json",)

PLAN = (
    fitted(ECP5, "sict", 32),
    fitted(ECP5, "sict", 255),
    fitted(ECP5, "sict", 96, gcd=True),
    fitted(ECP5, "limb", 256, multipliers=12),
    fitted(ECP5, "limb", 256, multipliers=4),
    fitted(ECP5, "pm", 32),
    fitted(ECP5, "pm", 32, gcd=True),
    fitted(ECP5, "jump", 16, steps=1),
    fitted(ECP5, "jump", 16, steps=3, gcd=True),
    fitted(SKY130, "sict", 32),
    fitted(SKY130, "sict", 96, gcd=True),
    fitted(SKY130, "pm", 32),
    fitted(SKY130, "pm", 32, gcd=True),
    fitted(SKY130, "jump", 16, steps=2),
    fitted(SKY130, "limb", 32, multipliers=4),
    fitted(ECP5, "sict", 1280),
    fitted(SKY130, "sict", 1280),
    held_out(fitted(ECP5, "sict", 64)),
    held_out(fitted(SKY130, "sict", 64)),
    held_out(fitted(ECP5, "pm", 64)),
    held_out(fitted(SKY130, "pm", 64)),
    held_out(fitted(ECP5, "limb", 2048, multipliers=12)),
    held_out(fitted(SKY130, "sict", 512)),
    fitted(ECP5, "sict", 384, gcd=True),
    fitted(SKY130, "sict", 384, gcd=True),
    fitted(ECP5, "limb", 32, multipliers=12),
    fitted(ECP5, "limb", 512, multipliers=42),
    held_out(fitted(ECP5, "limb", 64, multipliers=8)),
    held_out(fitted(ECP5, "limb", 768, multipliers=12)),
    held_out(fitted(ECP5, "limb", 384, multipliers=22)),
    held_out(fitted(ECP5, "sict", 512)),
    held_out(fitted(ECP5, "sict", 2048)),
    held_out(fitted(SKY130, "sict", 256, gcd=True)),
    held_out(fitted(SKY130, "limb", 128, multipliers=8)),
    held_out(fitted(SKY130, "sict", 2048)),
    fitted(SKY130, "limb", 768, multipliers=4),
    held_out(fitted(SKY130, "limb", 2048, multipliers=12), "synthesis"),
    # The engine that wins most often gets half of all the time.
    fitted(ECP5, "jump", 32, steps=2),
    fitted(ECP5, "jump", 32, steps=5),
    fitted(SKY130, "jump", 32, steps=1),
    fitted(SKY130, "jump", 32, steps=4),
    fitted(SKY130, "jump", 32, steps=8),
    fitted(SKY130, "jump", 32, steps=2, gcd=True),
    fitted(ECP5, "jump", 192, steps=1),
    fitted(ECP5, "jump", 96, steps=2, gcd=True),
    held_out(fitted(ECP5, "jump", 64, steps=4)),
    held_out(fitted(SKY130, "jump", 64, steps=5)),
    held_out(fitted(ECP5, "jump", 128, steps=2)),
    held_out(fitted(SKY130, "jump", 128, steps=3)),
    held_out(fitted(ECP5, "jump", 64, steps=3, gcd=True)),
    held_out(fitted(SKY130, "jump", 64, steps=3, gcd=True)),
    fitted(SKY130, "jump", 96, steps=8),
    fitted(SKY130, "jump", 640, steps=1),
    held_out(fitted(ECP5, "jump", 384, steps=2)),
    held_out(fitted(SKY130, "jump", 384, steps=2)),
    held_out(fitted(ECP5, "jump", 1024, steps=1)),
    held_out(fitted(SKY130, "jump", 1024, steps=1)),
    held_out(fitted(SKY130, "jump", 2048, steps=1), "synthesis"),
)
