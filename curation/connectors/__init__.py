"""Sources that follow something outside Trail: a service, a web address or a folder."""
