"""What runs beside a student's function, and the rules that visible checks judge it by."""
