"""Steps that only compiled code calls, made into kernels for tests to call."""

from preorder.core.compiled import kernel
from preorder.lm import lookup as ngrams
from preorder.phrases import lookup as phrases

advance = kernel(ngrams.advance)
child = kernel(phrases.child)
option_range = kernel(phrases.option_range)
orientation_score = kernel(phrases.orientation_score)
translation_score = kernel(phrases.translation_score)
