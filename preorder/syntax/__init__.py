"""Parser back ends and treebanks."""
