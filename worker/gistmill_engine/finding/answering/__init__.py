"""Finding the sentences that answer a question, or that none does."""
