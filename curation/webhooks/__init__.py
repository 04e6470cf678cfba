"""Send what `tenants.webhooks` has in its outbox, to programs and to channels."""
