"""The shapes of requests, documents, results and jobs."""
