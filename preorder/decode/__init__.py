"""The phrase-based decoder (Koehn et al. 2003), over sentences and graphs of reorderings."""
