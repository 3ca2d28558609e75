"""Measurements. `docs/performance.md` has their methods and the current figures."""
