"""A stand-in for ``librelane``, which makes a stage's folder as the real one does, in no time.

The file ``$FAKE_LIBRELANE`` holds JSON. For a stage it may give ``metrics`` to change (null drops
one), an ``error`` to end with, ``early`` to end before the last step, and ``hang``, which it does
in the ``step`` of that name after printing a ``log``. Each call is added to the file ``calls``.
"""

import json
import os
import sys
import time
from pathlib import Path

SLOW = "ss_100C_1v60"
PERIODS = {SLOW: 8.0, "tt_025C_1v80": 4.0, "ff_n40C_1v95": 3.0}
CORNERS = [f"{wires}_{cells}" for wires in ("min", "nom", "max") for cells in PERIODS]

METRICS = {
    "synthesis": {"design__instance__count": 900, "design__instance__area": 9000.4},
    "placement": {"design__die__area": 25000},
    "global-routing": {},
    "routing": {
        "design__instance__count": 3000,
        "design__instance__count__class:fill_cell": 2000,
        "design__instance__area": 20000,
        "design__instance__area__class:fill_cell": 10000,
        "route__wirelength": 30000,
        "route__drc_errors": 0,
        "antenna__violating__nets": 0,
        "timing__unannotated_net_filtered__count": 0,
        "design__max_slew_violation__count": 0,
        "design__max_cap_violation__count": 0,
    },
    "gds": {
        "magic__drc_error__count": 0,
        "design__lvs_error__count": 0,
        "design__xor_difference__count": 0,
    },
}


def option(name):
    return sys.argv[sys.argv.index(name) + 1]


def timing(stage, clock):
    """The wires add 0.5 ns at their worst corner, which only extraction knows."""
    metrics, timed = {}, "nom" if stage == "synthesis" else "min"
    for corner in CORNERS:
        wires, _, cells = corner.partition("_")
        if wires == timed or stage in ("routing", "gds"):
            period = PERIODS[cells] + 0.5 * (wires == "max")
            metrics[f"timing__setup__ws__corner:{corner}"] = clock - period
            metrics[f"xgcd__inner__ws__corner:{corner}"] = clock - period + 1
            metrics[f"timing__hold__ws__corner:{corner}"] = 0.125
    return metrics


def main():
    script = Path(os.environ["FAKE_LIBRELANE"])
    settings = json.loads(script.read_text())
    if sys.argv[1:] == ["--bare-version"]:
        return print(settings.get("version", "3.0.1"), end="")

    stage, config = option("--run-tag").removeprefix("xgcd-"), Path(sys.argv[-1])
    wishes = settings.get(stage, {})
    state = json.loads(Path(option("--with-initial-state")).read_text())
    assert stage == "synthesis" or Path(state["nl"]).is_file()
    run = config.parent / "runs" / option("--run-tag")
    (run / f"1-{wishes.get('step', 'first-step')}").mkdir(parents=True)
    print(wishes.get("log", ""), flush=True)
    with script.with_name("calls").open("a") as calls:
        call = {"stage": stage, "arguments": sys.argv[1:], "path": os.environ["PATH"]}
        call["clock"] = json.loads(config.read_text())["CLOCK_PERIOD"]
        call["layout"] = config.with_name("layout.sdc").read_text()
        print(json.dumps(call), file=calls)
    time.sleep(wishes.get("hang", 0))

    if not wishes.get("early"):
        step = run / f"2-{option('--to').lower().replace('.', '-')}"
        step.mkdir()

        def make(name):
            (step / name).write_text(f"{name} after {stage}")
            return str(step / name)

        state |= {view: make(view) for view in ("nl", "pnl", "gds", "lef", "render")}
        state["lib"] = {corner: make(corner) for corner in CORNERS}
        metrics = state["metrics"] | METRICS[stage]
        metrics |= timing(stage, call["clock"])
        make(f"paths-{'min' if stage in ('placement', 'global-routing') else 'nom'}_{SLOW}.rpt")
        metrics |= wishes.get("metrics", {})
        state["metrics"] = {name: value for name, value in metrics.items() if value is not None}
        (step / "state_out.json").write_text(json.dumps(state))

    if "error" in wishes:
        (run / "error.log").write_text(wishes["error"])
        return wishes["error"] or 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
