"""What differs between kinds of prediction. One object for each task."""
