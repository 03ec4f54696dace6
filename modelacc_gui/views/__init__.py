"""The words that analyses speak in: panels, marks, colours and formatted numbers."""
