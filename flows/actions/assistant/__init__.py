"""The editor's assistant. The model is asked here, and the editor runs the commands that it gives."""
