"""One folder for each subject, with its questions, panels, checks and JSON."""
