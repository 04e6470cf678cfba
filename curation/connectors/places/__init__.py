"""Where documents live. Each place lists its files and fetches one, and none of them knows the wiki."""
