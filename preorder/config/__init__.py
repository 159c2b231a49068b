"""The config, and what the workflow works out from it. Nothing here imports a heavy library."""
