"""Pages for the names that sources have in common."""
