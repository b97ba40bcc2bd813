"""The rules that no prior may overrule, as one check for the model's tests and the sitting's."""

from itertools import product

from irt.strategy import Strategy

R, C, D = LOW_TO_HIGH = (Strategy.REVISION, Strategy.CONTINUATION, Strategy.DEEPENING)
ALLOWED = {  # by questions asked, then by right answers
    3: [{R}, {R, C, D}, {R, C, D}, {D}],
    4: [{R}, {R, C}, {R, C, D}, {C, D}, {D}],
    5: [{R}, {R}, {R, C, D}, {R, C, D}, {C, D}, {D}],
}


def assert_rules_hold(chosen, length):
    """`chosen` maps every pattern of answers to the same questions to its strategy."""
    for pattern, n in product(product([False, True], repeat=length), range(length)):
        assert chosen[pattern] in ALLOWED[length][sum(pattern)]
        mended = (*pattern[:n], True, *pattern[n + 1 :])
        assert LOW_TO_HIGH.index(chosen[mended]) >= LOW_TO_HIGH.index(chosen[pattern])
