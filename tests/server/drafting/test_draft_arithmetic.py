import pytest

from server.integrations.drafting.arithmetic import gives, sums_in


@pytest.mark.parametrize(
    ("calculation", "answer", "verdict"),
    [
        ("80 * 15%", "€12", True),
        ("80 * 0.15 = 13", "13", False),
        ("3 × 4", "$12\\text{ cm}^2$", True),
        ("3 × 4", "14 apples", False),
        ("12 / 50", "24%", True),
        ("1/3", "0.33", True),
        ("1/3", "0.34", False),
        ("1/2 + 1/3", "$\\frac{2}{5}$", False),
        ("2x + 3 = 7", "$x = 2$", True),
        ("2x + 3 = 7", "5", False),
        ("2(x + 3)", "2x + 6", True),
        ("2(x + 3)", "2x + 3", False),
        ("12", "12", None),
        ("", "Paris", None),
        ("3 + 4", "the larger one", None),
        ("9^9^9^9", "1", None),
        ("1/0", "1", None),
    ],
)
def test_a_calculation_is_compared_with_the_answer(calculation, answer, verdict):
    assert gives(calculation, answer, "en") is verdict


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        ("So 3 + 4 = 7, and $7 \\times 2 = 15$.", [True, False]),
        ("$$\n2^3 = 4 + 4 = 9\n$$", [True, False]),
        ("It costs €40 × 0.7 = €27.", [False]),
        ("x + 3 + 1 = 9, so 2x = 10 and 1/2 of 8 + 2 = 6", []),
        ("7 ÷ 2 = 3 remainder 1, and 2 + 2 = 2x", []),
    ],
)
def test_only_whole_sums_of_numbers_are_judged(text, verdicts):
    assert sorted(true for _, true in sums_in(text, "en")) == sorted(verdicts)


def test_a_decimal_comma_is_read_in_french():
    assert list(sums_in("Donc 1,5 × 3 = 4,5.", "fr")) == [("1,5 × 3 = 4,5", True)]
