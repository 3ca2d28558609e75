"""Keeps conversations: the inbox, the lease, the driver, timers and recovery."""
