"""What a language model writes, and the checks that it must pass before anybody reads it."""
