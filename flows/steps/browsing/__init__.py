"""The parts of the Browse step. Each action and each model call is an effect of its own."""
