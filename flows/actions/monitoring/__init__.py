"""What a flow's conversations add up to."""
