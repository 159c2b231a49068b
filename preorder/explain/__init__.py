"""Showing how one sentence is reordered and translated."""
