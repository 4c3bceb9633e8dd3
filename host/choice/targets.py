"""What a design can be chosen for."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Technology:
    """A target of ``xgcd choose``.

    Attributes:
        area_unit: That of its areas.
        stages: Those at which it is measured, from the earliest, each with its words.
    """

    name: str
    area_unit: str
    is_fpga: bool
    stages: dict[str, str]

    @property
    def last_stage(self) -> str:
        """The one that the estimates are for."""
        return list(self.stages)[-1]


SKY130 = Technology(
    name="sky130",
    area_unit="mm²",
    is_fpga=False,
    stages={"synthesis": "synthesis", "repaired": "placement and timing repair"},
)
ECP5 = Technology(
    name="ecp5", area_unit="logic cells", is_fpga=True, stages={"routing": "routing at grade 8"}
)
TARGETS = {target.name: target for target in (SKY130, ECP5)}

#: The logic cells, DSP blocks and block RAMs of each size of ECP5.
ECP5_SIZES = {"25F": (24_288, 28, 56), "45F": (43_848, 72, 108), "85F": (83_640, 156, 208)}
#: The cells are an estimate, and a part that is nearly full may not route.
USABLE_SHARE = 0.9


def smallest_ecp5(cells: float, dsp_blocks: int, block_rams: int) -> str | None:
    """The first size that has room for these, if any has."""
    needs = (cells / USABLE_SHARE, dsp_blocks, block_rams)
    for name, limits in ECP5_SIZES.items():
        if all(need <= limit for need, limit in zip(needs, limits, strict=True)):
            return name
    return None
