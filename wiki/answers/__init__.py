"""Answers a question from the claims that a search finds. Start reading at `asking.ask`."""
