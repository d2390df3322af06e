"""Cards that lie loose on a scan or a photo."""
