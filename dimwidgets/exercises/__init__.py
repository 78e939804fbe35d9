"""Checkers for the exercises."""
