"""Decoding one sentence, from its options to its best derivations, in compiled code."""

from preorder.core.compiled import kernel
from preorder.decode.derivations import Derivations, read_derivations
from preorder.decode.nbest import best_paths
from preorder.decode.records import Matched, Options, Parameters
from preorder.decode.search import Search, run
from preorder.decode.spans import build_span_table
from preorder.decode.stack import new_search


@kernel
def decode_sentence(
    parameters: Parameters, matched: Matched, options: Options, sentence: int, nbest: int
) -> Derivations:
    table = build_span_table(parameters, matched, options, sentence)
    graph, stack = new_search(parameters, len(table.words), nbest > 1)
    search = Search(parameters, table, options, graph, stack)
    run(search)
    return read_derivations(search, best_paths(search, nbest))
