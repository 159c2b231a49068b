"""Where translation options come from: a module for each source."""
