"""The command as a process of its own, with real waiting and real signals."""

import signal
import subprocess
import sys

import pytest

from xgcd.model.serial_protocol import Mark
from xgcd.tb.board.simulated import SQUARER
from xgcd.tb.board.terminal import FOREVER

# The program, but as patient as a simulation on a busy machine needs.
PROGRAM = f"""
from xgcd.host.board import link
link.PATIENCE = ({FOREVER},)
from xgcd.cli import main
main()
"""
PRIME = 2**32 - 5


@pytest.fixture
def start(port):
    hosts = []

    def run(line):
        command = [sys.executable, "-c", PROGRAM, *line.split(), "--port", port]
        hosts.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return hosts[-1]

    yield run
    for host in hosts:
        host.kill()
        host.communicate()


def test_a_run_after_one_that_was_killed_halfway(start, board, terminal):
    killed = start(f"invert 5 {PRIME}")
    terminal.serve()
    job = terminal.take()
    killed.kill()
    killed.wait()
    # The killed run's reply is still to come, and then half of a second attempt.
    terminal.respond = lambda request: board.answer(job) + board.answer(job[:40] + request)

    host = start(f"invert 3 {PRIME}")
    terminal.serve_until_exit(host)
    assert host.returncode == 0
    assert host.stdout.read().split()[:2] == ["inverse", str(pow(3, -1, PRIME))]


def test_ctrl_c_wipes_a_job_that_was_cut_short(start, board, terminal, xgcd):
    assert xgcd(f"invert 1 3 --port {terminal.path}")[0] == 0
    clean = board.state()

    host = start(f"invert 5 {PRIME}")
    terminal.serve()
    board.send(terminal.take())
    board.hold(1, 1500)
    board.answer(bytes([Mark.REQUEST]))  # The job has run, and its own wipe never will.
    host.send_signal(signal.SIGINT)
    terminal.serve_until_exit(host)
    assert host.returncode == -signal.SIGINT
    assert board.state() == clean


def test_ctrl_c_stops_a_squaring_that_would_take_for_ever(start, make_board, terminal, xgcd):
    board = make_board(SQUARER)
    terminal.respond = board.answer
    assert xgcd(f"vdf --discriminant -47 --iterations 1 --port {terminal.path}")[0] == 0
    clean = board.state()

    host = start(f"vdf --seed 00 --bits 64 --iterations {2**63}")
    for _ in range(4):  # It identifies the board, starts the job, and polls.
        terminal.serve()
    host.send_signal(signal.SIGINT)
    terminal.serve_until_exit(host)
    assert host.returncode == -signal.SIGINT
    assert board.state() == clean
