"""The Model Context Protocol, by which assistants call Gistmill. Imported on first use."""
