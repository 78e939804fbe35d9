"""A record holds maps with the data and settings that made them; here is all that is made from one.

Nothing in this package may import a widget, so no title, score or export can be read off a control.
"""
