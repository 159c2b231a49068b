"""Parser back ends, treebanks and word classes."""
