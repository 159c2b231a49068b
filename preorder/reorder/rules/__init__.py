"""Genzel's ordered list of rules, each of which permutes some children of a node."""
