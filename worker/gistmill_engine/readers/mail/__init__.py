"""Email, and pages saved in its format."""
