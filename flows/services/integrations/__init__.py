"""Named connections to other systems, which hold the addresses and secrets that flows must not."""
