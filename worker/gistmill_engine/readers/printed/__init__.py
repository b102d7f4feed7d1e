"""Printed pages: PDF files and scans."""
