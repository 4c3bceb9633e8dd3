"""Makes a row of ``xgcd choose``'s measurements: with the tools, or from the manual's files."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from plan import HELD_OUT_REPORTS, Planned

from xgcd.asic import Circuit, estimate, find_toolchain
from xgcd.asic.sweep.table import read_csv
from xgcd.fpga.ecp5.targets import Bare
from xgcd.fpga.flow import build
from xgcd.host.choice.estimator import candidates
from xgcd.host.choice.measurements import Measurement
from xgcd.host.choice.targets import ECP5, SKY130, Technology
from xgcd.host.flows.report import Report
from xgcd.host.tools.processes import scratch_folder
from xgcd.model import Design
from xgcd.model.jobs import GCD
from xgcd.rtl import make_engine, verilog

DOCS = Path(__file__).parents[2] / "docs"


def fingerprint(design: Design) -> str:
    """A hash of today's Verilog, without its comments and spaces."""
    code = re.sub(r"//.*|\s+", "", verilog(design))
    return hashlib.sha256(code.encode()).hexdigest()[:16]


def measure(planned: Planned) -> Measurement:
    """Runs the target's tools."""
    design, source = planned.design, fingerprint(planned.design)
    if planned.target is ECP5:
        with scratch_folder({}) as folder:
            return routed_row(build(design, Bare(), folder), planned.held_out, source)
    tools = find_toolchain()
    circuit = Circuit.from_design(design)
    _, area_um2, period_ns = estimate(circuit, tools, stage=planned.stage).by_stage[planned.stage]
    assert period_ns
    return Measurement(
        target=SKY130.name,
        design=design,
        held_out=planned.held_out,
        stage=planned.stage,
        cycles=make_engine(design).constant_cycles,
        area=area_um2 / 1e6,
        period_ns=period_ns,
        source=source,
        tools=f"{tools.yosys.release}; OpenROAD {tools.openroad.release}",
    )


def routed_row(report: Report, held_out: bool, source: str) -> Measurement:
    """The row for a bare core's build."""
    assert report.stage and report.cycles and report.period_ns
    return Measurement(
        target=ECP5.name,
        design=report.design,
        held_out=held_out,
        stage=report.stage,
        cycles=report.cycles,
        area=report.figures["trellis_comb"],
        period_ns=report.period_ns,
        dsp_blocks=int(report.figures["dsp_blocks"]),
        block_rams=int(report.figures["block_rams"]),
        source=source,
        tools="; ".join(map(" ".join, report.tools.items())),
    )


def report_rows() -> Iterator[Measurement]:
    """Those of the stored reports of bare cores at grade 8."""
    for file in sorted(DOCS.glob("reports/*.json")):
        report = Report.read(file)
        is_bare = re.fullmatch(r"bare core \(LFE5U-\w+, grade 8\)", report.target)
        if is_bare and report.ok and _is_like_a_candidate(report.design, ECP5):
            yield routed_row(report, file.name in HELD_OUT_REPORTS, file.name)


def sweep_rows(file: Path) -> Iterator[Measurement]:
    """Those of a sweep. Without repair, the period after synthesis is the nearer of its two."""
    for point in read_csv(file):
        stage, area_um2, period_ns = (
            "synthesis",
            point.synthesis_area_um2,
            point.synthesis_period_ns,
        )
        if point.stage in SKY130.stages:
            stage, area_um2, period_ns = point.stage, point.area_um2, point.period_ns
        if point.cycles and area_um2 and period_ns and _is_like_a_candidate(point.design, SKY130):
            yield Measurement(
                target=SKY130.name,
                design=point.design,
                held_out=False,
                stage=stage,
                cycles=round(point.cycles),
                area=area_um2 / 1e6,
                period_ns=period_ns,
                source="sweep.csv",
                tools="",
            )


def _is_like_a_candidate(design: Design, target: Technology) -> bool:
    """A spacing or a scale moves the figures by less than their noise."""
    return design.job is GCD and any(
        replace(design, carry_spacing=each.carry_spacing, with_scale=False) == each
        for each in candidates(
            design.engine, target, design.width, inverse_only=design.inverse_only
        )
        if each.steps == design.steps
    )
