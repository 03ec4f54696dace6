"""Each analysis as a panel of sentences, plots and tables, for the window and the reports."""
