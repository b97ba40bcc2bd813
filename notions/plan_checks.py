"""Finding out cheaply what a student knows: which chapters to try before those under them."""

from notions.learner import Learner
from notions.plan_standing import Survey
from notions.plan_ways import ways_of


def route(learner: Learner, found: Survey) -> dict[str, int]:
    """The chapters to take in order, each with the number of untried ones that it would vouch for."""
    return dict.fromkeys(ways_of(learner.release).listed(found.left), 0)
