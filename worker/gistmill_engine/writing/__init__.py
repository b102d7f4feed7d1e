"""Summaries in a model's own words, each sentence with its evidence."""
