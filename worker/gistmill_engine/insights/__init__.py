"""What a result says beside its summary."""
