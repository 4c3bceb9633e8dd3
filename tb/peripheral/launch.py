"""Running benches on a peripheral."""

from collections.abc import Iterable

from ...model import Design
from ...rtl import make_peripheral, verilog
from ..lib.launch import run_bench
from ..lib.verilog import Location


def run_benches(
    benches: Iterable[str],
    design: Design,
    bus: str,
    *,
    debug: bool,
    jobs: int,
    random_power_up: bool = True,
    text: str | None = None,
    probes: Iterable[Location] = (),
) -> None:
    """Runs ``bench_<name>`` for each of ``benches``, all in one simulator.

    ``text`` is Verilog to simulate in place of the generator's. The rest is as for ``run_bench``.
    """
    outer = [Location((), port.name) for port in make_peripheral(design, bus).ports()]
    run_bench(
        ",".join(f"{__package__}.bench_{name}" for name in benches),
        design,
        jobs=jobs,
        random_power_up=random_power_up,
        probes=[*outer, *probes],
        verilog=text or verilog(design, bus=bus, debug=debug),
        bus=bus,
        debug=debug,
    )
