"""Tell members of the changes that concern them, in an inbox and by mail."""
