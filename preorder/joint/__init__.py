"""The neural joint model, which scores a translation word by word against its whole source."""
