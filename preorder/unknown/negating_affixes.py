"""The affixes that negate or reverse a word. A corpus is too small to show them all."""

from collections.abc import Container

# Those after the bar also start or end many words that they do not negate.
_AFFIXES = {
    "ar": "| لا- اللا- غير-",
    "bg": "не- | без- де- анти-",
    "ca": "| in- im- il- ir- des- anti-",
    "cs": "ne- | bez- de- od- anti-",
    "da": "ikke- | u- af- mis- -løs -fri",
    "de": "un- nicht- | in- il- ir- de- ent- miss- fehl- anti- -los -frei",
    "el": "| α- ά- αν- αντι- απο- μη- ξε-",
    "en": "un- non- -less | in- im- il- ir- de- dis- mis- anti- -free",
    "es": "| in- im- il- ir- des- dis- anti-",
    "fi": "epä- -ttom -ttöm -matta -mättä | -ton -tön",
    "fr": "non- | in- im- il- ir- dé- dés- mal- mé- anti-",
    "he": "| אי- אנטי-",
    "hi": "गैर- -हीन -रहित | अ- अन- नि- बे- ना-",
    "hr": "ne- | bez- bes- de- od- anti-",
    "hu": "-tlan -tlen -talan -telen | nem- -mentes",
    "id": "| non- nir- tak- anti-",
    "it": "| in- im- il- ir- s- de- dis- anti-",
    "ja": "不- 非- 無- 未- -ない -ず | アン- ノン- -レス",
    "ko": "-없 -않 | 불- 부- 비- 무- 미-",
    "lt": "ne- | be- de- anti-",
    "lv": "ne- | bez- de- anti-",
    "nb": "ikke- | u- av- mis- -løs -fri",
    "nl": "on- niet- | de- mis- -loos -loze -vrij",
    "pl": "nie- | bez- de- dez- anty- od-",
    "pt": "| in- im- il- ir- des- anti-",
    "ro": "ne- | in- im- i- des- dez- anti-",
    "ru": "не- | без- бес- де- раз- анти-",
    "sk": "ne- | bez- de- od- anti-",
    "sl": "ne- | brez- de- od- anti-",
    "sv": "icke- | o- av- miss- -lös -fri",
    "uk": "не- | без- де- роз- анти-",
    "zh": "不- 非- 无- 無- 未- 没- 沒- |",
}
_SHORTEST_REST = 3  # letters


class NegatingAffixes:
    """Of one language. Words are in lower case."""

    def __init__(self, language: str) -> None:
        self.are_known = language in _AFFIXES
        sure, doubtful = map(str.split, _AFFIXES.get(language, "|").split("|"))
        self.prefixes = tuple(each[:-1] for each in sure + doubtful if each.endswith("-"))
        self.suffixes = tuple(each[1:] for each in sure + doubtful if each.startswith("-"))
        self.sure = tuple(each.strip("-") for each in sure)

    def of(self, word: str) -> dict[str, str]:
        """Those that it seems to have, each with the rest. An ending may follow a suffix."""
        found = {x: word[: word.rindex(x)] for x in self.suffixes if x in word[1:]}
        if word.startswith(self.prefixes):
            found |= {x: word[len(x) :] for x in self.prefixes if word.startswith(x)}
        return found

    def may_negate(self, word: str) -> bool:
        """Whether it has one that seldom does anything else."""
        return any(each in self.sure for each in self.of(word))

    def negate(self, word: str, known: Container[str]) -> bool:
        """Whether it is a known word with one of them."""
        rests = (rest for rest in self.of(word).values() if len(rest) >= _SHORTEST_REST)
        return any(rest in known or rest.capitalize() in known for rest in rests)
