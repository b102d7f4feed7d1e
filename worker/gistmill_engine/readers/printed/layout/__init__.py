"""Printed pages, from a PDF or a scan: lines in, paragraphs in reading order out."""
