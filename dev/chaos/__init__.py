"""`make chaos`: jobs of every kind, with webhooks, under seeded random faults."""
