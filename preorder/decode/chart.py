"""Matching an input against the phrase table, and its future costs."""

import numpy as np

from preorder.core.compiled import hot, inline, kernel
from preorder.decode.features import DETOURS, NGRAMS, PATH, SOURCE_TAGS
from preorder.decode.ngrams import score_source_tags
from preorder.decode.options import attach_copy, attach_options, forget, new_options
from preorder.decode.records import NONE, SPAN, Chart, Input, Model, Options, Record
from preorder.lm.lookup import NO_CONTEXT
from preorder.phrases.lookup import ROOT_NODE, child


@kernel
def build_chart(model: Model, source: Input, options: Options) -> tuple[Chart, Options]:
    """Also returns the options that the chart refers to: new ones, if these had too little room."""
    chart = _new_chart(model, source, 3 * len(source.arcs))
    while not _match(model, chart):
        chart = _new_chart(model, source, 2 * len(chart.spans))

    room = chart.first_span[-1, -1] * model.table_limit + 2
    if room > len(options.records):
        options = new_options(model, room)
    elif options.used[0] + room > len(options.records):
        forget(options)
    _attach(model, chart, options)
    _estimate_future(model, chart, options)
    return chart, options


@kernel
def _new_chart(model: Model, source: Input, span_count: int) -> Chart:
    nodes = source.arcs[-1].head + 1
    return Chart(
        source,
        np.empty(nodes + 1, np.int32),
        np.empty(span_count, SPAN),
        np.empty((span_count, model.max_source_length), np.int32),
        np.empty((nodes, model.max_source_length + 2), np.int32),
        np.zeros((nodes + 1, model.max_source_length + 1), np.int64),
        np.empty((nodes, model.distortion_limit + 1), np.float64),
        np.zeros(nodes, np.float64),
        len(source.words),
    )


@hot
def _match(model: Model, chart: Chart) -> bool:
    """Walk the graph and the table's trie together from each node. False if spans run out."""
    arcs, first_span, arc = chart.source.arcs, chart.first_span, 0
    for node in range(len(chart.first_arc)):
        while arc < len(arcs) and arcs[arc].tail < node:
            arc += 1
        chart.first_arc[node] = arc

    count = 0
    for start in range(len(first_span)):
        first_span[start, 0] = first_span[start, 1] = count
        count = _extend(model, chart, count, NONE, start)
        for length in range(2, model.max_source_length + 1):
            first_span[start, length] = min(count, len(chart.spans))
            for shorter in range(first_span[start, length - 1], first_span[start, length]):
                if chart.spans[shorter].phrase != NONE:
                    count = _extend(model, chart, count, shorter, start)
        first_span[start, -1] = count
        if count > len(chart.spans):
            return False
    return True


@inline
def _extend(model: Model, chart: Chart, count: int, shorter: int, start: int) -> int:
    """Add a span for each arc that continues `shorter`, or that leaves `start` if that is NONE."""
    source, spans = chart.source, chart.spans
    node, phrase, length, score = start, ROOT_NODE, 0, 0.0
    if shorter != NONE:
        stem = spans[shorter]
        node, phrase, length, score = stem.stop, stem.phrase, stem.length, stem.score
    for index in range(chart.first_arc[node], chart.first_arc[node + 1]):
        arc = source.arcs[index]
        longer = child(model.table, phrase, source.table_ids[source.words[arc.position]])
        if longer != NONE or length == 0:
            if count < len(spans):
                span = spans[count]
                span.start, span.stop, span.length, span.phrase = (
                    start,
                    arc.head,
                    length + 1,
                    longer,
                )
                span.score = score + model.weights[PATH] * arc.score
                span.score -= model.weights[DETOURS] * (arc.detour != 0)
                for i in range(length):
                    chart.paths[count, i] = chart.paths[shorter, i]
                chart.paths[count, length] = index
            count += 1
    return count


@hot
def _attach(model: Model, chart: Chart, options: Options) -> None:
    source = chart.source
    for index in range(chart.first_span[-1, -1]):
        span = chart.spans[index]
        for i in range(span.length):
            word = source.words[source.arcs[chart.paths[index, i]].position]
            options.phrase[i] = source.table_ids[word]
        if span.phrase != NONE:
            attach_options(model, options, span)
        if span.phrase == NONE or (span.length == 1 and not _translatable(span)):
            attach_copy(model, options, span, source.lm_ids[word])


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
            best = options.records[span.first_option].estimate + span.score
            if model.uses[SOURCE_TAGS]:
                tags = score_source_tags(model, chart, index, NO_CONTEXT)[0]
                best += model.weights[NGRAMS + SOURCE_TAGS] * tags
            chart.tail_cost[start] = max(chart.tail_cost[start], best + chart.tail_cost[span.stop])
            for length in range(span.length, model.distortion_limit + 1):
                cost = best + chart.hole_cost[span.stop, length - span.length]
                chart.hole_cost[start, length] = max(chart.hole_cost[start, length], cost)


@inline
def _translatable(span: Record) -> bool:
    return span.stop_option > span.first_option
