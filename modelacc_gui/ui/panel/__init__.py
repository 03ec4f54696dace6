"""The widgets that show a panel."""
