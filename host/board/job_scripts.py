"""The register accesses of a job of any kind.

Every job begins with a wipe, so it depends on nothing that went before. Nothing but that beginning
starts the core. So a board that is reset later on never looks as if it had finished.
"""

from ...model import Design
from ...model.registers import Access
from .script import Script


def whole_job(design: Design, request: object, max_cycles: int) -> Script:
    """A job from wipe to wipe, whose end the bridge waits for."""
    script = job_start(design, request)
    script.wait_until_idle(max_cycles)
    _read_results(script, design, request)
    script.wipe()
    script.wait_until_clear()
    return script


def job_start(design: Design, request: object) -> Script:
    """The accesses that set a job going."""
    job = design.job
    script, numbers = Script(job.registers), job.to_registers(design, request)
    pushed = [name for name in numbers if job.registers.registers[name].access is Access.PUSH]
    script.wipe()
    for name in numbers:
        if name not in pushed:
            script.write(name, *numbers[name])
    script.set("command", start=1)
    for name in pushed:
        script.wait_until_clear()
        script.write(name, *numbers[name])
    return script


def job_results(design: Design, request: object) -> Script:
    """The reads of a job that has ended. With no wipe among them, a lost reply need not cost it."""
    script = Script(design.job.registers)
    _read_results(script, design, request)
    return script


def _read_results(script: Script, design: Design, request: object) -> None:
    for name in (*design.job.identifying, "status", "error", "cycles"):
        script.read(name)
    for name, bits in design.job.result_registers(design, request).items():
        script.read(name, bits)
    if design.self_check:  # A fault may have wiped the results while they were read.
        script.read("error", label="last_error")
