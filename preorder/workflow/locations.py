"""Where a project keeps what. Paths are relative, so a project can be moved or copied."""

from pathlib import Path

WORK = Path("work")
STEPS = WORK / "steps"  # <rule>/<name>: what each job has made
LOGS = WORK / "logs"  # <rule>/<name>.log
RECIPES = WORK / ".recipes"  # <name>.json: what each job is made from
RECIPE_VARIABLE = "PREORDER_RECIPE"  # tells a job which is its own
EXCLUSIONS = WORK / ".exclusions"
DIGESTS = WORK / ".digests.json"

RESULTS = Path("results")
RECEIPTS = RESULTS / ".receipts"  # <rule>/<name>: which job has made each result
