"""The trained model behind `auto`: which terms a summary would use, then which sentences."""
