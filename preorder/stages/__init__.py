"""The workflow's steps, from files to files: one module for each `preorder` subcommand."""
