"""After an upgrade, derive everything again from the stored files, and propose what differs."""
