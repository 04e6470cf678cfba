"""What members follow and have been told. It stands below the queue, which sets `curation.notices` to work."""
