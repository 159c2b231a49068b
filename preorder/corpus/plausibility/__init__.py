"""Noticing parallel text that reads without error, but is not what the config says."""
