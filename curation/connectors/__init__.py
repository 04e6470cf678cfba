"""Sources that follow something outside Trail: a connection, a web address, or a folder."""
