"""What performs effects. A package adds a `Service` through the entry point `patchbay.services`."""
