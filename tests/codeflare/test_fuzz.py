"""Seeded mutations of scripts. `QLINT_FUZZ_ROUNDS` makes the run longer."""

import ast
import copy
import json
import os
import random
from pathlib import Path

import pytest

from tests.codeflare.support import QUEUES, notebook, read, script
from tests.support import check_text

ROUNDS = int(os.environ.get("QLINT_FUZZ_ROUNDS", "80"))
RECORDED = Path(__file__).with_name("sdk.jsonl").read_text(encoding="utf-8").splitlines()
TANGLED = script("""
    import copy, dataclasses, math
    class Sizes:
        gpus: int = 2
        def cpus(self, per=4): return math.ceil(self.gpus * per / 1.0)
    def groups(*names, **more):
        for index, name in enumerate(names, 1):
            if name in os.environ: continue
            yield WorkerGroup("%s-%d" % (name, index), **more)
    base = dict(name="a", namespace="lab", labels={"k": "{}".format(1)})
    base |= {"head_tolerations": [V1Toleration(key="k")]}
    first, *rest = sorted("b,a".split(","))[::-1]
    try:
        base.update(num_workers=round(2.5, 0) if first else len(rest), local_queue="batch")
    except KeyError as error:
        del base["labels"]
    while not (config := ClusterConfiguration(**copy.deepcopy(base))):
        config.additional_worker_groups += [dataclasses.replace(WorkerGroup(n), replicas=2) for n in rest]
    with open("fit.py", "w") as file:
        setattr(config, "worker_cpu_limits", Sizes().cpus())
    match first.upper():
        case "A": sdk = Codeflare(SDKConfig(namespace=f"{first!r:>2}"))
        case other: sdk = Codeflare()
    job = Codeflare().jobs.create("j", "a.py", cluster_config=config, runtime_env={"working_dir": "."})
    job.local_queue = "-".join(rest) or None
    job.submit(); tweak(job, config); cluster = Cluster(config); cluster.config = config; cluster.apply()
    get_cluster("a", "lab")
""")
TREES = [
    ast.parse(source) for source in (*(json.loads(line)["python"] for line in RECORDED), *[TANGLED] * 60)
]
ODD = "None, True, -1, 0, 0.5, 1e999, 10**29, '', ' ', '²', '\\x00', '\\ud800'"
ODD += ", '${X}', b'', ..., 1j, [], (), {}, {1}"
PARTS = [
    *ast.parse(f"({ODD}, [[]], {{(): ()}}, {{1: 2}}, unseen, os.environ, Cluster, (lambda: 0))")
    .body[0]
    .value.elts
    * 10,
    *(
        part
        for part in ast.walk(TREES[-1])
        if isinstance(part, ast.expr) and not isinstance(part, ast.Starred)
    ),
]


def mutated(dice):
    tree = copy.deepcopy(dice.choice(TREES))
    slots = [
        (holder, key)
        for node in ast.walk(tree)
        if not isinstance(node, ast.JoinedStr | ast.FormattedValue)
        for field, value in ast.iter_fields(node)
        for holder, key in (
            [(value, i) for i in range(len(value))] if isinstance(value, list) else [(vars(node), field)]
        )
        if isinstance(holder[key], ast.expr) and not isinstance(getattr(holder[key], "ctx", None), ast.Store)
    ]
    for holder, key in dice.sample(slots, min(len(slots), dice.randint(1, 4))):
        holder[key] = dice.choice(PARTS)
    return ast.unparse(tree)


@pytest.mark.parametrize("seed", range(2))
def test_any_expression_anywhere_gives_plain_data_and_places_in_the_file(seed):
    dice, objects = random.Random(seed), 0
    for _ in range(ROUNDS):
        source = mutated(dice)

        inputs = read(source.encode())

        objects += len(inputs.documents)
        spans = [each.span for each in inputs.notices]
        spans += [each.span for document in inputs.documents for each in document.origin.arguments.values()]
        assert all(1 <= span.line <= span.end_line <= source.count("\n") + 1 for span in spans), source
        assert all(json.dumps(each.data, allow_nan=False) for each in inputs.documents), source
    assert objects > ROUNDS / 10


def test_mutated_scripts_go_through_every_step():
    dice = random.Random(2)
    for _ in range(ROUNDS // 5):
        report = check_text({"launch.py": mutated(dice).encode(), "queues.yaml": QUEUES})

        assert "ready" in {row.verdict for row in report.verdicts}


def test_damaged_bytes_are_read_or_skipped():
    dice = random.Random(3)
    originals = {
        "a.py": TANGLED.encode(),
        "a.ipynb": notebook("%time x = 1\n!ls \\\n -l", TANGLED, "y = !ls"),
    }
    for _ in range(ROUNDS):
        file, content = dice.choice(list(originals.items()))
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(content))
            patch = dice.choice(
                [b"", b"\x00", b"\xff", b"\r", b"\f", b"\\", b'"', b"%", b"\\ud800", b"\\r", b"\n"]
            )
            content = content[:at] + patch + content[at + dice.randint(0, 2) :]

        inputs = read(content, file=file)

        assert {each.path for each in inputs.skipped} | {each.span.file for each in inputs.notices} <= {file}
