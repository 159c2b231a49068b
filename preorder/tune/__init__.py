"""Tuning the decoder's weights on a dev set."""
