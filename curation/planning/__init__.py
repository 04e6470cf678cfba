"""Work out what a revision would change, against the wiki as it stands. Nothing here writes the wiki."""
