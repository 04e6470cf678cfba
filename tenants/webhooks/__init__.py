"""Webhooks and their outbox, which every app writes to. `curation.webhooks` makes the messages and sends them."""
