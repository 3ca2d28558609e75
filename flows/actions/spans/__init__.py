"""Traces as OpenTelemetry spans, by the semantic conventions for generative AI."""
