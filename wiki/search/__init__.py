"""Find and rank the claims that bear on some words."""
