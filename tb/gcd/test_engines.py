"""What every registered engine gets, with its usual options and no test of its own."""

import pytest

from xgcd.model import MIN_WIDTH, Design
from xgcd.model.engines import ENGINES, engines_for
from xgcd.model.jobs import GCD
from xgcd.tb.lib.bulk import check_every_request
from xgcd.tb.lib.facts import Facts, facts_of
from xgcd.tb.lib.launch import run_bench


@pytest.mark.parametrize("engine", ENGINES)
def test_an_engine_states_its_facts(engine):
    names = [*Facts.__annotations__, *(name for name in vars(Facts) if name[0] != "_")]
    needed = names if engine in engines_for(GCD) else ["NUMBER"]
    if engine in engines_for(GCD) and not Design(engine=engine, width=MIN_WIDTH).has_debug:
        needed = ["NUMBER", "modes"]
    missing = [name for name in needed if not hasattr(facts_of(engine), name)]
    assert not missing, f"tb/{engine}/facts.py lacks {missing}"


@pytest.mark.parametrize("engine", engines_for(GCD))
def test_results_and_streams(engine):
    benches = "xgcd.tb.gcd.bench_results,xgcd.tb.gcd.bench_streams"
    run_bench(benches, Design(engine=engine, width=MIN_WIDTH), jobs=1)


@pytest.mark.slow
@pytest.mark.parametrize("inverse_only", [False, True])
@pytest.mark.parametrize("engine", engines_for(GCD))
def test_all_operands_at_8_bits(engine, inverse_only):
    check_every_request(Design(engine=engine, width=8, inverse_only=inverse_only))
