"""From a source's URL to its document: a file, an article or a page's recording."""
