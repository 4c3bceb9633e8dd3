"""The benches: generated Verilog in Verilator, against the golden models and GMP.

A ``bench_*`` module holds cocotb tests, and runs inside a simulator. A ``test_*`` module is for
pytest: it starts those benches, or sends bulk work through the compiled harness. The files here
know only the engines' common interface, and each engine has a folder for what is its own.
"""
