"""Entry point: finds the subcommand, and imports no other."""

import gc
import logging
import os
import resource
import signal
import sys
import time
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from cyclopts import App, Group, Parameter

from preorder import __version__
from preorder.cli.interrupts import watch_for_interrupts
from preorder.cli.missing import explain_import_error
from preorder.core.errors import PreorderError
from preorder.workflow.locations import RECIPE_VARIABLE

_COMMANDS = {
    "init": ("project:init", "Start a project: a config and a Snakefile."),
    "translate": ("translate:translate", "Translate standard input, or a whole file."),
    "learn": ("learn:learn", "Add approved translations to a model."),
    "reorder": ("translate:reorder", "Put standard input in the target language's word order."),
    "explain": ("explain:explain", "Show how a sentence is reordered and translated."),
    "serve": ("serve:serve", "Serve models through LibreTranslate's API and a page."),
    "import-moses": ("convert:import_moses", "Make a model from a moses.ini and its tables."),
    "export-moses": ("convert:export_moses", "Write a model in Moses's formats."),
    "show": ("show:show", "Print a step's output as text."),
}
_STEPS = {
    "fetch-corpus": "Download a corpus.",
    "check-corpus": "Refuse unreadable or implausible corpora.",
    "read-set": "Write a dev or test set as plain lines.",
    "tokenize": "Tokenize one side of some corpora.",
    "prepare": "Clean, mask and truecase a corpus.",
    "prepare-monolingual": "Prepare more text in one language.",
    "fetch-parser": "Download or copy a parser.",
    "train-parser": "Train a compact parser from a treebank.",
    "parse": "Parse a shard of a text.",
    "merge-shards": "Join the shards of tokens, trees, orders or an alignment.",
    "import-trees": "Take an outside parse.",
    "align": "Align words in both directions.",
    "symmetrize": "Merge the two directions.",
    "import-links": "Take an outside alignment.",
    "induce-classes": "Group words into classes.",
    "label-samples": "Label pairs of siblings with their better order.",
    "train-preorderer": "Learn the target's word order.",
    "fetch-encoder": "Download or copy a pretrained encoder.",
    "train-teacher": "Fine-tune the encoder on word order.",
    "judge-source": "Have it judge the order of source text.",
    "train-student": "Learn word order from those judgements.",
    "reorder-corpus": "Preorder the training corpus.",
    "reorder-set": "Preorder a dev or test set.",
    "write-corpus": "Write the preordered corpus as plain text.",
    "extract": "Index the aligned corpus, for its phrases.",
    "train-guesser": "Learn to guess unknown words.",
    "train-lm": "Estimate a language model.",
    "extract-patterns": "Find reordering patterns.",
    "train-tuples": "Estimate an n-gram model of tuples.",
    "train-target-tags": "Estimate an n-gram model of the target's tags.",
    "train-source-tags": "Estimate an n-gram model of the reordered source's tags.",
    "train-joint": "Train a network that scores whole translations.",
    "tune": "Tune the decoder's weights.",
    "remember": "Store the training pairs as a translation memory.",
    "calibrate": "Fit the confidence, and the bonus of near matches.",
    "bundle": "Gather a model folder.",
    "translate-set": "Translate a test set.",
    "import-translation": "Take another tool's translation.",
    "score": "Score a translation.",
    "count-crossings": "Count crossings on held-out pairs.",
    "judge-gold": "Count crossings and alignment errors on gold links.",
    "publish-translations": "Copy translations to the results.",
    "summarize": "Write the tables of results.",
    "report": "Write the report.",
}


def build_app() -> App:
    app = App(
        name="preorder",
        help="Phrase-based translation with source preordering. Snakemake runs the steps.",
        version=__version__,
        default_parameter=Parameter(negative=()),
        result_action="return_none",
    )
    steps = Group("Steps of the workflow", sort_key=2)
    for rank, (name, (target, summary)) in enumerate(_COMMANDS.items()):
        app.command(f"preorder.cli.{target}", name=name, help=summary, sort_key=rank)
    for rank, (name, summary) in enumerate(_STEPS.items()):
        target = f"preorder.stages.{name.replace('-', '_')}:run"
        app.command(target, name=name, help=summary, group=steps, sort_key=rank)
    return app


def main() -> None:
    # Work is shared out by our own threads. Snakemake sets these to a job's nominal share, which
    # may be far more than the machine has.
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    # A thread of PyTorch that spins while it waits takes the core that its partner needs, which on
    # a busy machine makes training many times slower.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    gc.set_threshold(100_000)  # importing makes many objects and no garbage
    logging.basicConfig(format="%(message)s")
    logging.getLogger("preorder").setLevel(logging.INFO)
    watch_for_interrupts()

    started = time.monotonic()
    try:
        with _held_to_recipe():
            build_app()()
        sys.stdout.flush()
        if "triton" not in sys.modules:  # which would report its objects as leaked
            gc.freeze()  # spares a last search for garbage at exit
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except (PreorderError, OSError) as error:
        sys.exit(f"preorder: {error}")
    except ImportError as error:
        sys.exit(f"preorder: {explain_import_error(error)}")
    except MemoryError:
        sys.exit("preorder: out of memory. Give the job more, and run the same command again")
    if sys.argv[1:] and sys.argv[1] in _STEPS and not {"-h", "--help"} & set(sys.argv):
        print(_usage(time.monotonic() - started), file=sys.stderr)


def _held_to_recipe() -> AbstractContextManager[None]:
    """A step that is run by hand has none."""
    if not (recipe := os.environ.pop(RECIPE_VARIABLE, None)):
        return nullcontext()
    from preorder.workflow.following import following

    return following(Path(recipe))


def _usage(seconds: float) -> str:
    """The report reads this line from each log."""
    own, children = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    cpu = own.ru_utime + own.ru_stime + children.ru_utime + children.ru_stime
    megabytes = max(own.ru_maxrss, children.ru_maxrss) >> (20 if sys.platform == "darwin" else 10)
    return f"finished in {seconds:.1f} s, with {cpu:.1f} s of CPU time and {megabytes} MB of memory"
