"""Text, JSON, HTML, PDF, image and spreadsheet output."""
