"""Machine-learning assignments, and the grader for them."""
