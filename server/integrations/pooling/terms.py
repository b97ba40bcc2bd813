"""The terms on which a school contributes. Whoever pools relies on them too, so a change needs a new message format."""

EPSILON, DELTA = 3, 1e-6  # for each student, in all, whatever the course
FEWEST_STUDENTS = 100  # behind one set of totals; fewer would spend their budget on little but noise
DAYS_BETWEEN_COUNTS = 30
