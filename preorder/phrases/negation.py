"""Finding the words that negate: the source's from a list, and the target's from the corpus.

Target words are chosen greedily, each on the sentences that no earlier one explains. So `nicht` is
chosen and `kann` is not, though both are linked to `cannot`: by itself, `kann` is affirmative.
"""

from functools import partial

import numpy as np

from preorder.core.ragged import Ragged
from preorder.phrases.aligned import AlignedCorpus
from preorder.phrases.faithfulness import Faithfulness

NEGATIONS = {
    "ar": "لا لم لن ليس ليست غير بدون دون",
    "ca": "no mai cap sense",
    "da": "ikke ingen intet aldrig uden",
    "de": "nicht kein keine keinen keinem keiner keines nie niemals nichts niemand ohne weder",
    "en": "not n't cannot no never none nothing nobody neither nor without unable",
    "es": "no nunca jamás ningún ninguna ninguno nada nadie ni sin tampoco",
    "fr": "pas jamais aucun aucune rien sans ni impossible",
    "hi": "नहीं न मत बिना",
    "id": "tidak bukan jangan tanpa belum tak",
    "it": "non mai nessun nessuno nessuna niente senza impossibile",
    "ja": "ない なかっ なく ず ぬ ん",
    "ko": "않 없 못 못하 못했 못한 아니 아닙니다 아닌",
    "nl": "niet geen nooit niets niemand zonder",
    "pl": "nie bez nigdy żaden żadna żadne",
    "pt": "não nunca nenhum nenhuma nada ninguém sem nem",
    "ru": "не нет никогда без нельзя невозможно ни",
    "sv": "inte ej ingen inget inga aldrig utan",
    "uk": "не немає ніколи без неможливо",
    "vi": "không chưa đừng chẳng",
    "zh": "不 没 没有 未 无 无法 不能 不是 不会 不要 沒有 無法",
}
_NEGATED_SHARE = 0.4  # of a target word's sentences
_LINKED_SHARE = 0.2  # of its occurrences, linked to a source word that negates
_KEPT_SHARE = 0.7  # of a listed word's sentences; `no` falls short where it is part of names
_ONE_AT_A_TIME = 30  # of the commonest; the rest hardly share sentences, and are taken together


def find_negation(corpus: AlignedCorpus, known: Faithfulness) -> tuple[np.ndarray, np.ndarray]:
    """For each source and each target word, whether it negates."""
    listed = NEGATIONS.get(known.languages.source, "").split()
    words = (word.lower().replace("’", "'") for word in known.vocabularies[0].words)
    sources = np.fromiter((word in listed for word in words), np.bool_)
    for _ in range(2):  # the words that fall short would bring markers of their own
        targets = _markers(corpus, sources, known.rules.target["has_letters"])
        is_kept = _per_sentence(corpus.target, targets) >= _per_sentence(corpus.source, sources)
        tokens = np.flatnonzero(sources[corpus.source.values])
        own, rows = corpus.source.values[tokens], _rows(corpus.source, tokens)
        seen, kept = (np.bincount(own, weights, len(sources)) for weights in (None, is_kept[rows]))
        sources &= kept >= _KEPT_SHARE * seen
    return sources, targets


def _markers(corpus: AlignedCorpus, negations: np.ndarray, has_letters: np.ndarray) -> np.ndarray:
    is_linked = np.zeros(len(corpus.target.values), np.bool_)
    for chunk in corpus.chunks():
        part = corpus.take(chunk)
        sources, targets = part.linked_tokens()
        first = corpus.target.offsets[chunk.start]
        is_linked[first + targets[negations[part.source.values[sources]]]] = True
    count = partial(np.bincount, minlength=len(has_letters))
    words = corpus.target.values
    # Explaining some sentences away seldom doubles a word's share.
    hopeful = has_letters & (2 * count(words[is_linked]) > _LINKED_SHARE * count(words))
    tokens = np.flatnonzero(hopeful[words])
    words, is_linked, rows = words[tokens], is_linked[tokens], _rows(corpus.target, tokens)
    is_negated = (_per_sentence(corpus.source, negations) > 0)[rows]
    markers = np.zeros(len(has_letters), np.bool_)
    for _ in range(_ONE_AT_A_TIME):
        left = ~np.isin(rows, rows[markers[words]])
        seen, linked, negated = (
            count(words[left & each]) for each in (left, is_linked, is_negated)
        )
        fits = (linked > _LINKED_SHARE * seen) & (negated > _NEGATED_SHARE * seen)
        if not fits.any():
            break
        markers[np.argmax(linked * fits)] = True
    return markers | fits


def _rows(text: Ragged, tokens: np.ndarray) -> np.ndarray:
    return text.offsets.searchsorted(tokens, "right") - 1


def _per_sentence(text: Ragged, chosen: np.ndarray) -> np.ndarray:
    return np.bincount(_rows(text, np.flatnonzero(chosen[text.values])), minlength=text.row_count)
