"""Drives Chromium. Only the service and its sessions need the database, so a tab can be used by itself."""
