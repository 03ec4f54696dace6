"""The saved format, and keeping work whole across files, versions and windows."""
