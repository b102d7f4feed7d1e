"""Training the model behind `include=minutes`."""
