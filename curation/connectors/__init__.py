"""Sources that follow something outside Trail: a web address, or a folder."""
