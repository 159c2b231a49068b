"""Moses's text tables, in and out."""

from preorder.phrases.moses_reader import read_moses_tables
from preorder.phrases.moses_writer import phrase_table_lines, reordering_table_lines

__all__ = ["phrase_table_lines", "read_moses_tables", "reordering_table_lines"]
