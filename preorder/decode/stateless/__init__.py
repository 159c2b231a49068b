"""Features that depend on a phrase pair alone: a module for each."""
