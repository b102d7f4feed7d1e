"""Large models: downloaded once, converted, and kept in the model folder."""
