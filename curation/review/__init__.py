"""The queue: proposing, deciding, and keeping what waits true."""
