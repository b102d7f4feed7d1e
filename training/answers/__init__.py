"""Fitting the weights that rank and decline answers."""
