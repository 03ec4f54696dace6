"""Icons, samples and the report template."""
