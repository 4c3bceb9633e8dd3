"""The quick proofs pass, and the machinery behind them can fail."""

import re
import runpy
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path

import pytest
from amaranth.hdl import Cat, ClockDomain, Const, Module, Signal

from xgcd.cli.app import run
from xgcd.formal import catalogue, promises
from xgcd.formal.argument import argument
from xgcd.formal.catalogue import PROOFS
from xgcd.formal.lib import sums
from xgcd.formal.lib.errors import NotProvedError
from xgcd.formal.lib.harness import Harness
from xgcd.formal.lib.sby import prove, search
from xgcd.formal.peripheral.wipe import wipe
from xgcd.formal.ports.lemmas import Lemmas, lemmas_for
from xgcd.model import PRESETS
from xgcd.model.engines import ENGINES, engines_for
from xgcd.model.jobs import GCD
from xgcd.model.top_level import TOP
from xgcd.rtl.engines import engine_class
from xgcd.rtl.gcd.engine import GcdEngine
from xgcd.rtl.writer.convert import to_verilog

# `make formal` runs all of them.
QUICK = ["operators-12", "datapath-p25519-pm-narrow", "constant-time-p25519-pm-narrow"]


@pytest.mark.parametrize("name", QUICK)
def test_quick_proofs(name, tmp_path, capsys):
    status = run(["prove", "--catalogue", name, "--output", str(tmp_path)])
    output = capsys.readouterr().out
    assert output.startswith(f"ok      {name}: proved"), output
    assert status == 0


@pytest.fixture(scope="module")
def counter():
    """Counts from 0 to 9 and starts again, if it starts below 10."""
    m = Module()
    m.domains.sync = sync = ClockDomain()
    count, advance = Signal(4, name="count"), Signal(name="advance")
    with m.If(advance):
        m.d.sync += count.eq(count + 1)
        with m.If(count == 9):
            m.d.sync += count.eq(0)
    return to_verilog(m, TOP, [sync.clk, sync.rst, advance, count])


def count_after_reset(verilog, claim, *, lemma=None, cover=9):
    h = Harness(verilog, induction=2, reach=12)
    unit = h.place("unit")
    started = h.past(1)
    h.assume("reset", started | unit["rst"])
    with h.m.If(started):
        h.claim("count", claim(unit["count"]))
        h.cover("count", unit["count"] == cover)
        if lemma:
            h.lemma("range", lemma(unit["count"]))
    return h


@pytest.mark.parametrize(
    ("claim", "cover", "complaint"),
    [
        (lambda count: count != 0, 9, "found a run that breaks claim_count"),
        (lambda count: count != 15, 9, "the induction does not close for claim_count"),
        (lambda count: count < 10, 10, "no run reaches cover_count"),
    ],
)
def test_each_way_to_fail_is_named(counter, claim, cover, complaint, tmp_path):
    with pytest.raises(NotProvedError, match=complaint) as caught:
        prove(count_after_reset(counter, claim, cover=cover), tmp_path)
    assert caught.value.log.is_file()


def test_a_lemma_carries_the_induction_and_is_proved_too(counter, tmp_path):
    prove(count_after_reset(counter, lambda n: n != 15, lemma=lambda n: n < 10), tmp_path)
    false = {"claim": lambda n: n != 15, "lemma": lambda n: n < 9}
    with pytest.raises(NotProvedError, match="lemma_range"):
        prove(count_after_reset(counter, **false), tmp_path)
    search(count_after_reset(counter, **false), tmp_path)


def test_registers_power_up_with_any_value(counter, tmp_path):
    h = Harness(counter)
    count = h.place("unit")["count"]
    h.claim("starts_at_zero", count == 0)
    h.cover("zero", count == 0)
    with pytest.raises(NotProvedError, match="breaks claim_starts_at_zero"):
        prove(h, tmp_path)


def test_the_solver_drives_the_outputs_of_a_module_that_is_cut(tmp_path):
    m, inner = Module(), Module()
    m.domains.sync = sync = ClockDomain()
    m.submodules.inner = inner
    given, zero = Signal(name="given"), Signal(name="zero")
    inner.d.comb += zero.eq(given & ~given)
    text = to_verilog(m, TOP, [sync.clk, sync.rst, given, zero])

    def always_zero(cut):
        h = Harness(text, cut=cut)
        unit = h.place("unit")
        h.claim("zero", ~unit["zero"])
        h.cover("given", unit["given"])
        return h

    prove(always_zero([]), tmp_path)
    with pytest.raises(NotProvedError, match="breaks claim_zero"):
        prove(always_zero(["inner"]), tmp_path)
    with pytest.raises(KeyError, match="no module or signal outer"):
        always_zero(["outer"])


def test_contradictory_assumptions_prove_nothing(counter, tmp_path):
    h = count_after_reset(counter, lambda count: count == 5)
    h.assume("never", ~h.copies[0]["rst"])
    with pytest.raises(NotProvedError, match="contradict"):
        prove(h, tmp_path)


def test_a_solver_that_runs_on_is_stopped(tmp_path):
    with pytest.raises(NotProvedError, match="no answer in 2 s"):
        prove(sums.against_adders(64), tmp_path, time_limit=2)


def test_places_that_share_inputs_differently_are_told_apart(counter, tmp_path):
    h = Harness(counter)
    x = h.free("x", 8)
    # Each place has the same gates, but place 5 reads two inputs where the others read one twice.
    h.claim_places("excluded_middle", x | ~Cat(x[:5], h.place("unit")["count"][0], x[6:]))
    h.cover("any", x.any())
    with pytest.raises(NotProvedError, match="breaks claim_excluded_middle"):
        prove(h, tmp_path)


def follows_assumption(h, x):
    h.assume("low", x[:7].all())
    return x


def follows_start(h, x):
    held = Signal(8, init=0x7F)
    h.m.d.sync += held.eq(held | x)
    return held


def follows_control(h, x):
    select, other = h.free("select"), h.free("other")
    h.assume("selected", select)
    return h.past(~Cat(select.replicate(6), other.replicate(2)) & x) ^ 0xFF


@pytest.mark.parametrize("word", [follows_assumption, follows_start, follows_control])
def test_places_that_differ_only_in_what_ties_them_are_told_apart(counter, word, tmp_path):
    """Every place has the same gates, and the lowest is always 1, but the highest is not."""
    h = Harness(counter, induction=1, reach=2)
    h.claim_places("ones", word(h, h.free("x", 8)))
    h.cover("any", h.place("unit")["count"].any())
    with pytest.raises(NotProvedError, match="claim_ones"):
        prove(h, tmp_path)


def test_a_harness_refuses_mistakes(counter):
    h = Harness(counter)
    left, right = h.place("left"), h.place("right")
    with pytest.raises(KeyError, match="no signal total"):
        left["total"]
    with pytest.raises(KeyError, match="no signal like"):
        left.matching("total.*")
    with pytest.raises(KeyError, match="no input count"):
        h.place("third", count=Const(0))
    with pytest.raises(ValueError, match="has registers"):
        h.same_logic(left, right, "")
    h.claim("same", left["count"] == right["count"])
    with pytest.raises(ValueError, match="stated twice"):
        h.claim("same", Const(1))
    with pytest.raises(ValueError, match="needs a claim and a cover"):
        h.rtlil()


def test_the_solver_drives_a_signal_that_is_cut(counter, tmp_path):
    h = Harness(counter, reach=2, cut=["count"])
    unit = h.place("unit")
    h.claim("reset", ~h.past(unit["rst"]) | (unit["count"] == 0))
    h.cover("any", unit["count"].any())
    with pytest.raises(NotProvedError, match="breaks claim_reset"):
        prove(h, tmp_path)


def test_the_manual_lists_every_proof():
    pages = (Path(__file__).parents[2] / "docs/how-it-works").glob("proofs*.md")
    text = "\n".join(page.read_text(encoding="utf-8") for page in pages)
    patterns = re.findall(r"^- `([\w*-]+)` ", text, re.MULTILINE)
    assert [n for n in PROOFS if not any(fnmatchcase(n, pattern) for pattern in patterns)] == []
    assert [p for p in patterns if not any(fnmatchcase(name, p) for name in PROOFS)] == []


def test_a_gap_or_a_clash_in_the_catalogue_is_refused(monkeypatch):
    monkeypatch.setattr("xgcd.formal.vdf.catalogue.DESIGNS", {"pm255": PRESETS["pm255"]})
    with pytest.raises(ValueError, match="the name pm255 twice"):
        runpy.run_path(catalogue.__file__, run_name=catalogue.__name__)
    monkeypatch.delattr("xgcd.formal.vdf.catalogue.DESIGNS")
    with pytest.raises(AttributeError, match="DESIGNS"):
        runpy.run_path(catalogue.__file__, run_name=catalogue.__name__)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_engine_has_its_proofs(engine):
    module = import_module(f"xgcd.formal.{engine}.catalogue")
    assert {d for d in PRESETS.values() if d.engine == engine} <= {*module.DESIGNS.values()}
    for design in module.SMALL.values():
        assert design in module.DESIGNS.values()
        assert any(promises.UNACCEPTED in proof.gives for proof in argument(design))
    if engine in engines_for(GCD):
        assert wipe in {proof.func for proof in module.HARNESSES.values()}
    if issubclass(engine_class(design), GcdEngine):
        assert isinstance(lemmas_for(design), Lemmas)
