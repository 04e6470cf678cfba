"""Erase a source for good, as the law may require. Retracting one keeps its past; this does not."""
