"""Training the ranker behind `auto`."""
