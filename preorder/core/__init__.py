"""Formats, data structures and plumbing that every stage shares."""
