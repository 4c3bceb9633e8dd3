# amaranth: UnusedElaboratable=no
"""The Verilog writer on circuits that no engine has, against Amaranth's own output."""

import operator
from random import Random

import pytest
from amaranth.hdl import (
    Array,
    Cat,
    ClockDomain,
    Const,
    Fragment,
    Instance,
    Module,
    Mux,
    Shape,
    Signal,
    Value,
)
from amaranth.lib import data

from xgcd.formal.equivalence import prove_equivalent
from xgcd.rtl.writer.convert import to_verilog
from xgcd.tb.lib.marks import slow

BINARY = [
    *(operator.add, operator.sub, operator.and_, operator.or_, operator.xor),
    *(operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge),
    # Amaranth gives a constant factor of 0 no bits at all, which Yosys then takes for a 1.
    lambda a, b: (a | 1) * (b | 1),
]
UNARY = [
    *(operator.neg, operator.invert, abs),
    *map(operator.methodcaller, ("any", "all", "xor", "bool", "as_signed", "as_unsigned")),
]
LAYOUT = data.StructLayout({"flag": 1, "pair": data.ArrayLayout(Shape(2, True), 2), "rest": 3})


class RandomCircuit:
    """Random expressions, assigned under random conditions to parts of wires and registers."""

    def __init__(self, seed):
        self.random, self.top, self.m = Random(seed), Module(), Module()
        self.top.submodules.inner = self.m
        self.top.domains.sync = sync = ClockDomain(async_reset=seed % 3 == 0)
        self.readable = [Signal(self.shape(), name=f"input{index}") for index in range(4)]
        self.ports = [sync.clk, sync.rst, *self.readable]
        for index in range(10):
            domain = self.random.choice(["comb", "sync"])
            target = Signal(self.shape(), name=f"output{index}")
            if index % 5 == 0:  # One has no name, and the other a keyword's.
                inner = (
                    Signal(LAYOUT, name="wait", init={"rest": 5}) if index else Signal(4, name="")
                )
                inner = Value.cast(inner)
                self.statements(domain, inner, depth=2)
                self.readable.append(inner)
            self.statements(domain, target, depth=2)
            self.readable.append(target)
            self.ports.append(target)

    def shape(self):
        return Shape(self.random.randint(1, 6), self.random.random() < 0.4)

    def part(self, value):
        start = self.random.randrange(len(value))
        return value[start : self.random.randint(start + 1, len(value))]

    def value(self, depth):
        pick, number = self.random.choice, self.random.randint
        if depth == 0:
            return pick(self.readable) if number(0, 3) else Const(number(-9, 17))
        a, b, c = (self.value(number(0, depth - 1)) for _ in range(3))
        amount = self.part(c)[:2]
        return pick(
            [
                *[lambda: pick(BINARY)(a, b)] * 6,
                *[lambda: pick(UNARY)(a)] * 2,
                lambda: self.part(a),
                lambda: Cat(a, b, b),
                lambda: Mux(a, b, c),
                lambda: Array([a, b, c, a])[Cat(amount, 0)[:2]],
                lambda: pick([operator.lshift, operator.rshift])(a, pick([amount, number(0, 7)])),
                lambda: a.as_unsigned().bit_select(amount, 2),
            ]
        )()

    def statements(self, domain, target, depth):
        m, kind = self.m, self.random.randrange(4) if depth else 0
        for _ in range(self.random.randint(1, 2)):
            if kind <= 1:
                m.d[domain] += (self.part(target) if kind else target).eq(self.value(3))
            elif kind == 2:
                for branch in (
                    lambda: m.If(self.value(1).any()),
                    lambda: m.Elif(self.value(1).as_unsigned()),
                    m.Else,
                ):
                    with branch():
                        self.perhaps(domain, target, depth)
            else:
                with m.Switch(Cat(self.value(1), self.value(0))[:2]):
                    for patterns in self.random.sample([(0,), (1, 2), ("1-",), (3,), ()], 3):
                        with m.Case(*patterns):
                            self.perhaps(domain, target, depth)
        if depth == 2:
            with m.If(self.readable[0][0] & self.readable[1][0]):
                m.d[domain] += target.eq(self.value(2))

    def perhaps(self, domain, target, depth):
        if self.random.random() < 0.7:
            self.statements(domain, target, depth - 1)


@pytest.mark.parametrize("seed", [*range(6), *map(slow, range(6, 150))])
def test_a_random_circuit_is_written_as_amaranth_means_it(tmp_path, seed):
    written, meant = RandomCircuit(seed), RandomCircuit(seed)
    text = to_verilog(written.top, "xgcd", written.ports)
    prove_equivalent(text, Fragment.get(meant.top, None), meant.ports, tmp_path)


def test_a_state_has_its_name_and_a_dropped_bit_its_wire(lint):
    m, sync = Module(), ClockDomain("sync")
    m.domains.sync = sync
    a, b = Signal(4, name="a"), Signal(6, name="b")
    carry, busy = Signal(name="carry"), Signal(name="busy")
    m.d.comb += carry.eq((a + b[:4])[-1])
    with m.FSM(name="phase") as fsm:
        with m.State("IDLE"), m.If(carry):
            m.next = "RUN"
        with m.State("RUN"):
            m.next = "REST"
        with m.State("REST"):
            pass
    m.d.comb += busy.eq(fsm.ongoing("RUN"))
    text = to_verilog(m, "xgcd", [sync.clk, sync.rst, a, b, busy])
    lint(text)
    assert "assign busy = phase_state == PHASE_RUN;" in text
    assert "assign {carry, unused_below_carry} = {1'b0, a} + {1'b0, b[3:0]};" in text
    assert "wire [1:0] unused_b = b[5:4];" in text


def divide(m, a, b):
    m.d.comb += b.eq(a // 3)


def instantiate(m, a, b):
    m.submodules.cell = Instance("LUT", i_a=a, o_b=b)


def drive_twice(m, a, b):
    m.submodules.inner = inner = Module()
    m.d.comb += b[0].eq(a)
    inner.d.comb += b[1].eq(a)


@pytest.mark.parametrize(
    ("build", "cause"), [(divide, "no form for"), (instantiate, "primitive"), (drive_twice, "two")]
)
def test_what_it_cannot_write_is_refused(build, cause):
    m, a, b = Module(), Signal(4), Signal(4)
    build(m, a, b)
    with pytest.raises(NotImplementedError, match=cause):
        to_verilog(m, "xgcd", [a, b])
