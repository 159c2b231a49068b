"""A made-up project of two pairs, with hostile text wherever a user's text can appear."""

import json

from preorder.core.files import write_lines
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


def output_of(setup, run=1):
    return [*garble(REFERENCES[:-1], SETUPS[setup][0], run), REFERENCES[-1]]


def make_project(root):
    """Return the arguments of the `report` step."""
    lists = {name: [] for name in ("translations", "sets", "tunings", "cleaning", "rules")}
    scores, crossings = [], []

    def add(kind, path, lines):
        write_lines(path, lines)
        lists[kind].append(path)

    for pair in ("en-es", ODD_PAIR):
        work = root / "work" / pair
        test = experiment.make_set(work / "sets" / "null", REFERENCES, sources=SOURCES)
        lists["sets"].append(test)
        for setup, (_, seconds) in SETUPS.items():
            system, distortion, stack = setup
            for run in (2, 1):
                labels = {"pair": pair, "system": system, "distortion": distortion, "run": run}
                translation = experiment.make_translation(
                    root, output_of(setup, run), seconds, test="null", stack=stack, **labels
                )
                lists["translations"].append(translation)
                scores.append(experiment.scored(translation, test))
                if stack == 50:
                    trials = [
                        {"bleu": x * run, "weights": {"lm": [0.5], "table": [0.1, -0.2]}}
                        for x in (8, 14, 13)
                    ]
                    tuning = labels | trials[1] | {"metric": "bleu", "trials": trials}
                    add("tunings", work / f"{system}-{run}.json", [json.dumps(tuning)])
        counts = ["outcome\tpairs", "read\t2000", "too long\t500", "kept\t1500"]
        add("cleaning", work / "corpus" / "cleaning.tsv", counts)
        add("rules", work / "rules-1" / "preorderer" / "rules.txt", [HOSTILE])
        for system, crossing in {"none": 400, "neural": 100, "tree-oracle": 40}.items():
            crossings.append(crossing_counts(pair, system, crossing))
    crossings.append(crossing_counts("en-es", "neural", 50, "gold", 0.25))

    logs = root / "work" / "logs"
    for name, megabytes in {"tune/en-es/a": 300, "tune/en-es/b": 512, "parse/0f3a": 900}.items():
        end = f"finished in 40.0 s, with 75.0 s of CPU time and {megabytes} MB of memory"
        write_lines(logs / f"{name}.log", ["tuning", end])
    write_lines(logs / "tune" / "en-es" / "killed.log", ["tuning"])
    results = experiment.summarized(root / "results", scores, crossings)
    outputs = {"output": results / "report.html", "tables": results / "tables"}
    return {"results": results, "logs": logs, **lists, **outputs}
