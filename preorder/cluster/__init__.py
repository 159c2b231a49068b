"""Submitting and watching the jobs of the generic cluster profile."""
