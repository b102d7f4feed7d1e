"""Reading pictures of pages with Tesseract."""
