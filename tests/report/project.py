"""A made-up project of two pairs, with hostile text wherever a user's text can appear."""

import json

from preorder.core.files import write_lines
from preorder.evaluate.labels import Labelled
from tests.evaluate import experiment
from tests.evaluate.experiment import crossing_counts, garble

HOSTILE = "=1+1 </script><script>hacked=1</script><img src=x onerror=hacked=1> &amp; {{7*7}} <!--"
ODD_PAIR = "<i>$x_$|"
REFERENCES = [*experiment.sentences(39, 1), f"{HOSTILE} 京都 😀"]
SOURCES = [*(f"Source {number}" for number in range(39)), HOSTILE]
SETUPS = {  # system, distortion, stack: rate of errors, decoding seconds
    ("baseline", 10, 1000): (0.15, 99),
    ("baseline", 10, 50): (0.17, 9),
    ("neural", 3, 1000): (0.05, 19),
    ("neural", 3, 50): (0.05, 1),
}
WEIGHTS = {
    "baseline": {"lm": [0.5], "table": [0.1, -0.2], "guessed": [0.0]},
    "neural": {"lm": [0.5], "path": [0.3]},
}


def output_of(setup, run=1):
    return [*garble(REFERENCES[:-1], SETUPS[setup][0], run), REFERENCES[-1]]


def make_project(root):
    """Return the arguments of the `report` step."""
    lists = {name: [] for name in ("trials", "sets", "tunings", "cleaning", "rules", "logs")}
    crossings = []

    def add(kind, pair, name, lines):
        path = root / kind / str(len(lists[kind]))
        write_lines(path, lines)
        lists[kind].append(Labelled(pair=pair, name=name, path=path))

    for pair in ("en-es", ODD_PAIR):
        test = experiment.make_set(root / "sets" / pair, REFERENCES, sources=SOURCES)
        lists["sets"].append(Labelled(pair=pair, name="null", path=test))
        for setup, (_, seconds) in SETUPS.items():
            system, distortion, stack = setup
            for run in (2, 1):
                labels = {"distortion": distortion, "run": run}
                translation = experiment.make_translation(root, output_of(setup, run), seconds)
                cell = {"pair": pair, "system": system, "test": "null", "stack": stack}
                lists["trials"].append(experiment.make_trial(translation, test, **cell, **labels))
                if stack == 50:
                    trials = [
                        {"bleu": x * run, "weights": WEIGHTS[system]}
                        for x in (8, 14 + (system == "neural"), 13)
                    ]
                    tuning = labels | trials[1] | {"metric": "bleu", "trials": trials}
                    tuning["stopped"] = ("converged", "reached the limit of iterations")[run - 1]
                    add("tunings", pair, system, [json.dumps(tuning)])
        add("cleaning", pair, "", ["outcome\tpairs", "read\t2000", "too long\t500", "kept\t1500"])
        add("rules", pair, "rules", [HOSTILE])
        for system, crossing in {"none": 400, "neural": 100, "tree-oracle": 40}.items():
            crossings.append(crossing_counts(pair, system, crossing))
    crossings.append(crossing_counts("en-es", "neural", 50, "gold", 0.25))

    for pair, stage, megabytes in (
        ("en-es", "tune", 300),
        ("en-es", "tune", 512),
        ("", "parse", 900),
    ):
        end = f"finished in 40.0 s, with 75.0 s of CPU time and {megabytes} MB of memory"
        add("logs", pair, stage, ["tuning", end])
    add("logs", "en-es", "tune", ["killed"])
    results = experiment.summarized(root / "results", lists["trials"], crossings)
    outputs = {"output": results / "report.html", "tables": results / "tables"}
    return {"scores": results / "scores.tsv", **lists, **outputs}
