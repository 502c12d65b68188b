"""The side of the wall where student code runs. It never imports the syllabus or the reference."""
