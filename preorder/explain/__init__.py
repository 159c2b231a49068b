"""Showing how a text is reordered and translated."""
