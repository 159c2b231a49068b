"""Models written as Stanza publishes them, for a server to offer."""

import hashlib
import json
import random

import torch
from stanza.models.common.char_model import CharacterLanguageModel
from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
from stanza.models.common.vocab import CharVocab
from stanza.models.depparse.model import GraphParser
from stanza.models.lemma.trainer import Trainer as Lemmatizer
from stanza.models.lemma.vocab import MultiVocab as LemmaVocabularies
from stanza.models.lemma.vocab import Vocab as LemmaVocabulary
from stanza.models.lemmatizer import parse_args as lemmatizer_arguments
from stanza.models.mwt.trainer import Trainer as Expander
from stanza.models.mwt.vocab import Vocab as ExpanderVocabulary
from stanza.models.mwt_expander import parse_args as expander_arguments
from stanza.models.pos.model import Tagger
from stanza.models.tokenization.data import DataLoader
from stanza.models.tokenization.trainer import Trainer as Tokenizer
from stanza.models.tokenizer import DEFAULT_FEAT_FUNCS
from stanza.models.tokenizer import parse_args as tokenizer_arguments
from stanza.resources.common import DEFAULT_RESOURCES_VERSION

from preorder.core import storage
from preorder.networks.weights import part, unpack
from preorder.syntax.compact_model import Vocabularies
from preorder.syntax.settings import TrainingSettings
from preorder.syntax.stanza_networks import new_parser, new_tagger

EXTRAS = ["pretrain", "forward_charlm", "backward_charlm"]
UNITS = ["le", "prix", "du", "pain", "zum", "Bahnhof", "học sinh", "đi", "나는", "학교에", "갔다"]
EXPANSIONS = {"du": "de le", "zum": "zu dem"}


def publish(compact_folder, site, url):
    """Offer the compact model as `default`, and an untrained one with every extra as `full`.

    French has the compact model too, behind a tokenizer and an expander that know `UNITS`.
    """
    stored = storage.load(compact_folder, "parser")
    vocabularies = Vocabularies.from_arrays(stored.arrays)
    weights = unpack(stored.arrays, stored.details["shapes"])
    entry = {}

    def place(processor, name):
        entry.setdefault(processor, {})[name] = {}
        path = site / "en" / processor / f"{name}.pt"
        path.parent.mkdir(parents=True, exist_ok=True)
        return str(path)

    torch.manual_seed(0)
    vectors = torch.randn(6, 4)
    words = PretrainedWordVocab(["the", "dog"], lower=True)
    Pretrain(vocab=words, emb=vectors).save(place("pretrain", "full"))
    extras = {"pretrain": True, "charlm": True}
    for direction in ("forward", "backward"):
        extras[f"charlm_{direction}_file"] = path = place(f"{direction}_charlm", "full")
        _character_model(direction == "forward").save(path)
    _lemmatizer().save(place("lemma", "full"))
    _tokenizer(site).save(place("tokenize", "cut"))
    _expander().save(place("mwt", "cut"))

    networks = {
        "pos": ("tagger", new_tagger, Tagger),
        "depparse": ("parser", new_parser, GraphParser),
    }
    for processor, (name, build, kind) in networks.items():
        compact = build(vocabularies, TrainingSettings())
        compact.load_state_dict({k: torch.from_numpy(v) for k, v in part(weights, name).items()})
        _save(compact, place(processor, "compact"))
        _save(kind(compact.args | extras, compact.vocab, vectors), place(processor, "full"))
        entry[processor]["full"]["dependencies"] = [{"model": m, "package": "full"} for m in EXTRAS]

    for processor, models in entry.items():
        for name, model in models.items():
            content = (site / "en" / processor / f"{name}.pt").read_bytes()
            model["md5"] = hashlib.md5(content).hexdigest()
    entry["packages"] = {
        "default": {"pos": "compact", "lemma": "identity", "depparse": "compact"},
        "full": dict.fromkeys(["pos", "lemma", "depparse"], "full"),
    }
    plain = {name: entry[name] for name in entry if name not in ("tokenize", "mwt")}
    cutting = {"default": entry["packages"]["default"] | {"tokenize": "cut", "mwt": "cut"}}
    (site / "fr").symlink_to("en")
    catalog = {
        "url": url + "/{lang}/{filename}",
        "en": plain,
        "fr": entry | {"packages": cutting},
        "fra": {"alias": "fr"},
    }
    (site / f"resources_{DEFAULT_RESOURCES_VERSION}.json").write_text(json.dumps(catalog))


def _save(network, path):
    state = network.state_dict()
    own = {name: state[name] for name in state if name.split(".")[0] not in network.unsaved_modules}
    training = {"optim": "adam", "lr": 0.001, "beta2": 0.9, "batch_size": 5000, "shorthand": "en_x"}
    config = network.args | training
    torch.save({"model": own, "vocab": network.vocab.state_dict(), "config": config}, path)


def _character_model(forward):
    sizes = dict.fromkeys(["char_emb_dim", "char_hidden_dim"], 4) | {"char_num_layers": 1}
    arguments = sizes | dict.fromkeys(["char_dropout", "char_rec_dropout"], 0)
    vocabulary = {"char": CharVocab([list("abcdefghijklmnopqrstuvwxyz \n")])}
    return CharacterLanguageModel(arguments, vocabulary, is_forward_lm=forward)


def _lemmatizer():
    vocabularies = LemmaVocabularies(
        {"char": LemmaVocabulary("dogs", "en"), "pos": LemmaVocabulary(["NOUN"], "en")}
    )
    arguments = lemmatizer_arguments(["--hidden_dim=8", "--max_dec_len=3"])
    arguments |= {
        f"{name}_size": len(vocabularies[key])
        for name, key in (("vocab", "char"), ("pos_vocab", "pos"))
    }
    return Lemmatizer(args=arguments, vocab=vocabularies, device="cpu")


def _tokenizer(scratch):
    """Each character's label is 0, or at the end of a token 1, of a multiword token 3."""
    chance, texts, labels = random.Random(0), [], []
    for _ in range(60):
        units = chance.choices(UNITS, k=4)
        ends = ("0" * (len(unit) - 1) + "13"[unit in EXPANSIONS] for unit in units)
        texts.append(" ".join(units) + ".")
        labels.append("0".join(ends) + "2")
    files = {"txt": scratch / "text", "label": scratch / "labels"}
    files["txt"].write_text("\n\n".join(texts))
    files["label"].write_text("\n\n".join(labels))
    options = "--lang=en --shorthand=en_x --hidden_dim=16 --no-hierarchical --use_mwt --lr0=0.03"
    arguments = tokenizer_arguments([*options.split(), "--batch_size=8", "--max_seqlen=40"])
    arguments |= {name: 0 for name in arguments if name.endswith(("_prob", "dropout", "_noise"))}
    arguments |= {"feat_funcs": DEFAULT_FEAT_FUNCS, "feat_dim": len(DEFAULT_FEAT_FUNCS)}
    random.seed(0)  # Stanza draws its batches from this
    batches = DataLoader(arguments, files)
    trainer = Tokenizer(arguments | {"vocab_size": len(batches.vocab)}, batches.vocab, device="cpu")
    for _ in range(60):
        trainer.update(batches.next())
    return trainer


def _expander():
    arguments = vars(expander_arguments(["--dict_only", "--shorthand=en_x"]))
    expander = Expander(arguments, ExpanderVocabulary(list(EXPANSIONS.items()), "en_x"))
    expander.train_dict(EXPANSIONS.items())
    return expander
