"""The config: its schema, and each pair with its systems resolved and checked."""
