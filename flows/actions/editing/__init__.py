"""Edits that need the step types and the templates understood. The editor applies each as one command."""
