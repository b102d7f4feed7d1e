"""Everything that is kept: accounts, jobs, webhook deliveries and files."""
