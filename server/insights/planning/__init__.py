"""Study plans: the goals that tutors set, and the learned plans that the server sends."""
