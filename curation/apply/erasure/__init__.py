"""Take a source's text out of every table."""
