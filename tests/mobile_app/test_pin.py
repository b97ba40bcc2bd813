import pytest

from mobile_app.device.pin import Pin
from mobile_app.device.store import Store
from notions.errors import Refused


@pytest.fixture
def attempt(tmp_path):
    """Call it for the reply to a try at the PIN 482913, in an app that has just started."""
    Pin(Store(tmp_path / "store")).set("482913")

    def reply(digits, now):
        try:
            return Pin(Store(tmp_path / "store"), lambda: now).check(digits)
        except Refused as refusal:
            return str(refusal)

    return reply


def test_wrong_tries_bring_a_growing_delay_that_outlives_a_restart(attempt, tmp_path):
    assert [attempt("0000", 0) for _ in range(2)] == ["That is not the right PIN."] * 2
    assert "15 seconds" in attempt("0000", 0)
    assert "5 seconds" in attempt("482913", 10)
    assert "30 seconds" in attempt("0000", 15)
    assert attempt("482913", 45) is None
    assert attempt("0000", 45) == "That is not the right PIN."
    assert not any(b"482913" in path.read_bytes() for path in tmp_path.iterdir())


def test_a_clock_that_falls_back_to_1970_locks_nobody_out(attempt):
    for _ in range(3):
        attempt("0000", 2e9)
    assert "15 seconds" in attempt("482913", 0)
    assert attempt("482913", 15) is None


@pytest.mark.parametrize("digits", ["", "123", "123456789", "abcd", "١٢٣٤"])
def test_a_pin_is_four_to_eight_digits(digits, tmp_path):
    with pytest.raises(Refused, match="4 to 8"):
        Pin(Store(tmp_path / "store")).set(digits)
