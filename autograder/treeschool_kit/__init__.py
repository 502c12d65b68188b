"""All that a student receives: visible checks, their display, plots and data.

A release carries this package as one zip under another name, so every import here is relative.
Nothing here may solve a graded exercise.
"""
