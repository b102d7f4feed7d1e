"""Web pages, and Markdown, which is read as one."""
