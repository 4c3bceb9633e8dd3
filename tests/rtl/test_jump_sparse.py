"""A built-in modulus may have any number of runs of zeros."""

from amaranth.hdl import Fragment, Module, Signal

from xgcd.rtl.jump.sparse import compress_sparse


def test_many_runs_do_not_nest_past_pythons_recursion_limit():
    m, width = Module(), 2048
    words = [Signal(width) for _ in range(4)]
    runs = [range(start, start + 4) for start in range(4, width, 8)]
    left, right = compress_sparse(m, words, [], [0, 0, 0, 2], 2, runs)
    Fragment.get(m, None)
    assert len(left) == len(right) == width
