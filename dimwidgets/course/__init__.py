"""What the `dimwidgets` command does with the lessons: copy, serve, warm up and export them."""
