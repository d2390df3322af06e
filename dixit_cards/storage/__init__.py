"""Files that survive a crash, locks, the cache, and reading stored YAML and JSON."""
