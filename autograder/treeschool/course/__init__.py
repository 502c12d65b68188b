"""An nbgrader course: its gradebook, the plug-in, LMS files, Gradescope and reports."""
