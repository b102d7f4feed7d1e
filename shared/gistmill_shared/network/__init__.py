"""Reaching the addresses that users give, for downloads and for webhooks."""
