"""Running jobs and sending webhooks, in either mode."""
