"""The domain: flow documents, the engine that walks them and the runtime that keeps conversations."""
