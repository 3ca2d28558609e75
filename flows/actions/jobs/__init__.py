"""One module per kind of background job. `flows.runtime.jobs` imports each when it first has such work."""
