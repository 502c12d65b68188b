"""From the syllabus and the reference to notebooks and the student kit."""
