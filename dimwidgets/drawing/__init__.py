"""Pictures as marks, panels and scenes, and their matplotlib renderer."""
