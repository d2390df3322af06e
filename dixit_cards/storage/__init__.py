"""Files that survive a crash, locks, and reading stored YAML and JSON."""
