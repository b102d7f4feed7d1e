"""Downloading a source's URL."""
