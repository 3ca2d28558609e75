from flows.runtime.process import Runtime

runtime = Runtime()
"""This web process's own. `designer.asgi` starts and stops it."""
