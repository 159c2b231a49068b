"""The `preorder` command."""
