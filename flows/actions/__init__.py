"""Each thing that can be done, as a named function that the API and the commands share."""
