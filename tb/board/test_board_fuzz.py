"""Random faults on the serial link: a board that lies, a line that garbles, a host that babbles."""

from random import Random

import gmpy2
import pytest

from xgcd.host import Core, CoreError, ToolError
from xgcd.model.registers import GCD_MAP
from xgcd.model.serial_protocol import Mark, Operation, command, find_reply, frame
from xgcd.tb.board.test_board_faults import tag_of
from xgcd.tb.lib.marks import slow

pytestmark = pytest.mark.parametrize("rounds", [30, slow(500)])


def any_word(random):
    return random.choice((0, 1, 2**32 - 1, 1 << random.randrange(32), random.getrandbits(32)))


def lying(board, random):
    """Replies with the right tag and CRC, but a word changed, added or left out."""

    def respond(request):
        words = find_reply(board.answer(request), tag_of(request))
        at = random.randrange(len(words))
        flipped = words[at] ^ 1 << random.randrange(32)
        words[at : at + 1] = random.choice(
            ([flipped], [flipped], [any_word(random)], [], [words[at]] * 2)
        )
        return frame(Mark.REPLY, [tag_of(request), *words])

    return respond


def garbling(board, random):
    """Damages about half of the frames, in either direction."""

    def damaged(data):
        if data and random.random() < 0.5:
            at = random.randrange(len(data))
            noise = random.choice((b"", random.randbytes(3), bytes([random.choice(list(Mark))])))
            return data[:at] + noise + data[at + random.randrange(4) :]
        return data

    return lambda request: damaged(board.answer(damaged(request)))


def check_a_job(core, random):
    a, b = random.getrandbits(32), random.getrandbits(random.choice((4, 32))) or 1
    if random.random() < 0.5:
        answer = core.gcd(a, b)
        assert (answer.gcd, answer.x, answer.y) == gmpy2.gcdext(a, b), (a, b)
    else:
        expected = gmpy2.invert(a, b) if gmpy2.gcd(a, b) == 1 else None
        assert core.invert(a, b).inverse == expected, (a, b)


@pytest.mark.parametrize("fault", [lying, garbling])
def test_an_answer_is_right_or_an_error(port, board, terminal, fault, rounds):
    random, errors = Random(1), 0
    with Core(port=port) as core:
        terminal.respond = fault(board, random)
        for _ in range(rounds):
            try:
                check_a_job(core, random)
            except (CoreError, ToolError):
                errors += 1
        terminal.respond = board.answer
        check_a_job(core, random)
    assert 0 < errors < rounds


def test_a_board_that_lies_about_itself(port, board, terminal, xgcd, rounds):
    random, statuses = Random(2), set()
    lie = lying(board, random)
    terminal.respond = lambda sent: board.answer(sent) if terminal.requests[1:] else lie(sent)
    for _ in range(rounds):
        terminal.requests.clear()
        status, out, _ = xgcd(f"invert 3 7 --port {port}")
        assert out.split()[:2] == (["inverse", "5"] if status == 0 else [])
        statuses.add(status)
    assert {0, 3} <= statuses <= {0, 2, 3}


def test_any_capabilities(terminal, xgcd, rounds):
    random = Random(3)
    for _ in range(rounds):
        claims = random.randrange(8) << 28 | random.getrandbits(12) << 16 | random.randrange(4200)
        words = [GCD_MAP.identity, 0x10000, claims, any_word(random), 0x10000]
        terminal.respond = lambda sent, words=words: frame(Mark.REPLY, [tag_of(sent), *words])
        status, out, _ = xgcd(f"{random.choice(('gcd', 'invert'))} 3 7 --port {terminal.path}")
        assert (status, out) in ((2, ""), (3, "")), hex(claims)


def test_a_job_is_right_whatever_the_bridge_was_sent_before(port, board, rounds):
    random = Random(4)

    def any_command():
        address = random.choice((4 * random.randrange(16), random.getrandbits(14)))
        operation = random.choice([*Operation, Operation.WRITE, random.randrange(256)])
        return [command(operation, address, random.randrange(3)), any_word(random)]

    with Core(port=port) as core:
        for _ in range(rounds):
            words = [word for _ in range(random.randrange(6)) for word in any_command()]
            request = frame(Mark.REQUEST, [0, *words])
            cut = request[: random.randrange(len(request))]
            board.send(random.choice((request, request, cut, random.randbytes(40))))
            board.hold(int(random.random() < 0.9), random.randrange(1, 2000))
            check_a_job(core, random)
