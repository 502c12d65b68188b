"""Pictures that the lessons draw with the student's own functions."""
