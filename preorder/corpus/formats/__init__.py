"""One corpus format a file."""
