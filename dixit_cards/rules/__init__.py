"""Rule sets, scoring and capacity. Everything here is pure."""
