"""N-gram language models: estimation, the ARPA format, and lookup."""
