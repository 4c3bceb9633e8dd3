"""The private half of an RSA-2048 key from OpenSSL, worked out again on a ``limb4096`` board."""

import json
from math import lcm
from pathlib import Path

import pytest

from xgcd.host import Core
from xgcd.model import MODULI, PRESETS

_FIELDS = json.loads(Path(__file__).with_name("rsa2048.json").read_bytes())
KEY = {name: int(text, 16) for name, text in _FIELDS.items() if name != "source"}
P, Q, E = KEY["prime1"], KEY["prime2"], KEY["publicExponent"]


@pytest.fixture
def board(make_board):
    return make_board(PRESETS["limb4096"])


def test_the_private_exponents_and_the_crt_coefficient(port, xgcd):
    def invert(x, m, bits):
        status, out, _ = xgcd(f"invert {x:#x} {m:#x} --operand-bits {bits} --port {port} --json")
        answer = json.loads(out)
        assert status == 0
        return int(answer["inverse"], 0), answer["cycles"]

    assert KEY["modulus"] == P * Q and KEY["modulus"].bit_length() == 2048
    assert invert(E, lcm(P - 1, Q - 1), 2048) == (KEY["privateExponent"], 38_040)
    assert invert(Q, P, 1024) == (KEY["coefficient"], 9_624)
    assert invert(E, P - 1, 1024) == (KEY["exponent1"], 9_624)
    assert invert(E, Q - 1, 1024) == (KEY["exponent2"], 9_624)


def test_a_narrow_job_moves_only_its_own_words(port, terminal):
    prime = MODULI["p256"]
    with Core(port=port) as core:
        assert core.design == PRESETS["limb4096"]
        for x, scale in ((3, 1), (prime - 2, prime - 5)):
            answer = core.invert(x, prime, operand_bits=256, scale=scale)
            assert (answer.inverse * x % prime, answer.cycles) == (scale, 648)
    _, first, second, _ = map(len, terminal.requests)
    assert first == second < 256


def test_a_job_of_the_full_width_leaves_nothing(port, board):
    states = []
    with Core(port=port) as core:
        for x in (P, Q):
            assert core.invert(x**4, KEY["modulus"] ** 2 + 2).inverse
            states.append(board.state())
    assert states[0] == states[1]
