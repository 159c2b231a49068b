"""The results as one web page, and as tables for a paper."""
