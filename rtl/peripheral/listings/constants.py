"""The registers in which a peripheral says what it is."""

from ..block import Peripheral
from ..jobs.poly import PolyBinding


def constants(peripheral: Peripheral) -> dict[str, int]:
    """The word in each register that never changes."""
    register_map, binding = peripheral.design.job.registers, peripheral.binding
    registers = register_map.registers
    words = {
        "id": register_map.identity,
        "version": registers["version"].word(major=register_map.major, minor=register_map.minor),
        "capabilities": registers["capabilities"].word(**peripheral.capabilities),
        "max_cycles": binding.max_cycles(),
    }
    if isinstance(binding, PolyBinding):
        constant, linear, *middle, _ = binding.ring.modulus
        words["ring"] = registers["ring"].word(prime=binding.ring.prime, lanes=binding.design.lanes)
        words["modulus"] = registers["modulus"].word(
            constant=constant, linear=linear, other_terms=any(middle)
        )
    return words
