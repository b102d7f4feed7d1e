"""Word processors' files, presentations, spreadsheets and e-books."""
