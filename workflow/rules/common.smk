# A job's one wildcard is its name: a stem, and a digest of the bytes, settings and code that it is
# made from. preorder/workflow/plans makes the jobs from the config, and `build` looks them up.

from preorder.workflow.build import Build

CONDA = "../../envs/preorder.yaml"

build = Build(workflow, config, ancient)
made_by, needs = build.made_by, build.needs


wildcard_constraints:
    name=r"[^/]+-[0-9a-f]{12}",
