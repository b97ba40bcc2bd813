"""How each kind of typed answer is judged. `notions.course.grading` imports each when it first needs it."""
