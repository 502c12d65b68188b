"""Gradescope: `bundle` writes the autograder zip, and the rest runs on Gradescope's host."""
