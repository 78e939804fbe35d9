"""Widgets that each make the point of one lesson."""
