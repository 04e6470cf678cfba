"""The log of pages, and what it says of the past."""
