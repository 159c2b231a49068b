"""The stateless features by name. A feature's module is imported only when a model has it."""

STATELESS = {
    "word_penalty": "preorder.decode.stateless.word_penalty",
    "phrase_penalty": "preorder.decode.stateless.phrase_penalty",
}
