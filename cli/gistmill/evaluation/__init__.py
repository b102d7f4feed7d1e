"""Scoring methods against reference summaries."""
