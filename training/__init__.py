"""Rebuilding the small models that ship in the wheel."""
