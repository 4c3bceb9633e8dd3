"""The SPI frame's bytes, spelt out so that the generator cannot move them."""

import pytest

from xgcd.model.spi_protocol import SpiStatus, decode, read_frame, write_frame


def test_the_frames():
    assert read_frame(0x1004) == bytes.fromhex("1004 00000000 00")
    assert write_frame(0x0800, 0x12345678) == bytes.fromhex("4800 12345678 0f")
    assert write_frame(0x3FFF, 1, 0b0010) == bytes.fromhex("7fff 00000001 02")


@pytest.mark.parametrize("fields", [(0x4000, 0, 0), (-4, 0, 0), (0, 2**32, 0), (0, 0, 16)])
def test_a_field_that_does_not_fit_is_refused(fields):
    with pytest.raises(ValueError, match="must fit"):
        write_frame(*fields)


def test_the_answers():
    assert decode(bytes.fromhex("0000 58474344 a1")) == (SpiStatus.OK, 0x58474344)
    assert decode(bytes.fromhex("0000 00000000 a3")) == (SpiStatus.AGAIN, 0)
    assert decode(bytes.fromhex("0000 00000000 a5")) == (SpiStatus.ERROR, 0)


@pytest.mark.parametrize(
    "answer", ["", "00" * 7, "ff" * 7, "0000 00000000 a0", "0100 00000000 a1", "0000 000000 a1"]
)
def test_what_no_device_sends_is_refused(answer):
    with pytest.raises(ValueError, match="no device answers"):
        decode(bytes.fromhex(answer))
