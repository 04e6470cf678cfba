"""Which candidates are published without an editor."""
