"""Matching an input against the phrase table, and its future costs."""

import numpy as np

from preorder.core.compiled import hot, inline, kernel
from preorder.decode.features import PATH
from preorder.decode.options import attach_copy, attach_options, forget, new_options
from preorder.decode.records import NONE, SPAN, Chart, Input, Model, Options, Record
from preorder.phrases.lookup import ROOT_NODE, child


@kernel
def build_chart(model: Model, source: Input, options: Options) -> tuple[Chart, Options]:
    """Also returns the options that the chart refers to: new ones, if these had too little room."""
    nodes = source.arcs[-1].head + 1
    first_span = np.empty((nodes, model.max_source_length + 2), np.int32)
    spans = np.empty(2 * len(source.arcs), SPAN)
    while not _match(model, source, spans, first_span):
        spans = np.empty(2 * len(spans), SPAN)

    room = first_span[-1, -1] * model.table_limit + 2
    if room > len(options.records):
        options = new_options(room, model.max_target_length)
    elif options.used[0] + room > len(options.records):
        forget(options)

    chart = Chart(
        spans,
        first_span,
        np.zeros((nodes + 1, model.max_source_length + 1), np.int64),
        np.empty((nodes, model.distortion_limit + 1), np.float64),
        np.zeros(nodes, np.float64),
        len(source.words),
    )
    _attach(model, source, chart, options)
    _estimate_future(model, chart, options)
    return chart, options


@hot
def _match(model: Model, source: Input, spans: np.ndarray, first_span: np.ndarray) -> bool:
    """Walk the graph and the table's trie together from each node. False if spans run out."""
    count, first_arc = 0, 0
    for start in range(len(first_span)):
        while first_arc < len(source.arcs) and source.arcs[first_arc].tail < start:
            first_arc += 1
        first_span[start, 0] = first_span[start, 1] = count
        count = _extend(model, source, spans, count, NONE, start, first_arc)
        for length in range(2, model.max_source_length + 1):
            first_span[start, length] = min(count, len(spans))
            for shorter in range(first_span[start, length - 1], first_span[start, length]):
                if spans[shorter].phrase != NONE:
                    count = _extend(model, source, spans, count, shorter, start, first_arc)
        first_span[start, -1] = count
        if count > len(spans):
            return False
    return True


@inline
def _extend(
    model: Model,
    source: Input,
    spans: np.ndarray,
    count: int,
    shorter: int,
    start: int,
    first_arc: int,
) -> int:
    """Add a span for each arc that continues `shorter`, or that leaves `start` if that is NONE."""
    node, phrase, length, path = start, ROOT_NODE, 0, 0.0
    if shorter != NONE:
        stem = spans[shorter]
        node, phrase, length, path = stem.stop, stem.phrase, stem.length, stem.path
    for index in range(first_arc, len(source.arcs)):
        arc = source.arcs[index]
        if arc.tail > node:
            break
        if arc.tail < node:
            continue
        word = source.words[arc.position]
        longer = child(model.table, phrase, source.table_ids[word])
        if longer != NONE or length == 0:
            if count < len(spans):
                span = spans[count]
                span.start, span.stop, span.length = start, arc.head, length + 1
                span.shorter, span.word, span.position = shorter, word, arc.position
                span.phrase, span.path = longer, path + arc.score
            count += 1
    return count


@hot
def _attach(model: Model, source: Input, chart: Chart, options: Options) -> None:
    for index in range(chart.first_span[-1, -1]):
        span = chart.spans[index]
        if span.phrase != NONE:
            attach_options(model, options, span)
        if span.phrase == NONE or (span.length == 1 and not _translatable(span)):
            attach_copy(model, options, span, source.lm_ids[span.word])


@hot
def _estimate_future(model: Model, chart: Chart, options: Options) -> None:
    last = len(chart.tail_cost) - 1
    for start in range(last, -1, -1):
        for length in range(1, chart.starts.shape[1]):
            chart.starts[start, length] = chart.starts[start + 1, length] << 1
        for length in range(model.distortion_limit + 1):
            chart.hole_cost[start, length] = -np.inf if length else 0.0
        chart.tail_cost[start] = -np.inf if start < last else 0.0

        for index in range(chart.first_span[start, 1], chart.first_span[start, -1]):
            span = chart.spans[index]
            if not _translatable(span):
                continue
            chart.starts[start, span.length] |= 1
            best = options.records[span.first_option].estimate + model.weights[PATH] * span.path
            chart.tail_cost[start] = max(chart.tail_cost[start], best + chart.tail_cost[span.stop])
            for length in range(span.length, model.distortion_limit + 1):
                cost = best + chart.hole_cost[span.stop, length - span.length]
                chart.hole_cost[start, length] = max(chart.hole_cost[start, length], cost)


@inline
def _translatable(span: Record) -> bool:
    return span.stop_option > span.first_option
