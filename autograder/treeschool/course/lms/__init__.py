"""Files from and for a learning-management system: Canvas, Moodle or Blackboard."""
