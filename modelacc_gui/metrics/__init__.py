"""Arrays in, frozen results out. No Qt and no files."""
