"""Read a submission, run it confined, judge it, and return one result."""
