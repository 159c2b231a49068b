"""Preorderers that predict whether two siblings swap: `linear` and `neural`."""
