"""The course: one notebook a lesson, in lecture order."""
