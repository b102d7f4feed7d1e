"""Scoring sentences, turning the scores toward a query, and choosing among them."""
