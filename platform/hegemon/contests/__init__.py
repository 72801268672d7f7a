"""Contests and courses: their people, deadlines, milestones and grades."""
