"""Scoring options and spans with the n-gram models. A `kind` is `features.WORDS` or a fellow."""

from preorder.core.compiled import inline
from preorder.decode.features import SOURCE_TAGS
from preorder.decode.records import Chart, Model, Options
from preorder.lm.lookup import NO_CONTEXT, advance


@inline
def score_alone(model: Model, options: Options, kind: int, index: int) -> float:
    """The log probability of an option's tokens with nothing before them, noted token by token."""
    option, state, alone = options.records[index], NO_CONTEXT, 0.0
    for i in range(option.lengths[kind]):
        token = options.tokens[kind, index, i]
        step, state = advance(model.ngrams[kind], state, token.id)
        alone += step
        token.state, token.rest = state, alone
    for i in range(option.lengths[kind]):
        options.tokens[kind, index, i].rest = alone - options.tokens[kind, index, i].rest
    option.final_states[kind] = state
    return alone


@inline
def score_in_context(
    model: Model, options: Options, kind: int, index: int, state: int
) -> tuple[float, int]:
    """The log probability of an option's tokens after `state`, and the state after them."""
    option, log_probability = options.records[index], 0.0
    for i in range(option.lengths[kind]):
        token = options.tokens[kind, index, i]
        step, state = advance(model.ngrams[kind], state, token.id)
        log_probability += step
        if state == token.state:
            return log_probability + token.rest, option.final_states[kind]
    return log_probability, state


@inline
def score_source_tags(model: Model, chart: Chart, span: int, state: int) -> tuple[float, int]:
    source, log_probability = chart.source, 0.0
    for i in range(chart.spans[span].length):
        tag = source.tags[source.arcs[chart.paths[span, i]].position]
        step, state = advance(model.ngrams[SOURCE_TAGS], state, tag)
        log_probability += step
    return log_probability, state


@inline
def score_end(model: Model, kind: int, state: int) -> float:
    return advance(model.ngrams[kind], state, model.ngrams[kind].end_word)[0]
