"""Setting up a checkout, and running the service from it for people, tests and benchmarks."""
