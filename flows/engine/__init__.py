"""`advance(flows, state, input)` walks a flow to its next wait. It has no I/O, clock or randomness."""
