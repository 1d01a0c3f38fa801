"""Flavors that are particular about their pods, and pods that are particular about their nodes."""

from collections.abc import Iterable

from qlint.core.documents import Data
from tools.generators.dice import Dice
from tools.manifests import present

EFFECTS = ["NoSchedule", "NoSchedule", "NoExecute", "PreferNoSchedule"]
LABELS = {"pool": ["spot", "reserved", "gpu"], "zone": ["east", "west"], "gen": ["3", "4", "5"]}
_VALUES_TAKEN = {"In": 2, "NotIn": 1, "Gt": 1, "Lt": 1}


def picky_flavor(dice: Dice) -> Data:
    labels = {key: dice.choice(values) for key, values in LABELS.items() if dice.chance(0.5)}
    taints = [
        present(key=key, value=dice.choice([None, "a", "b"]), effect=dice.choice(EFFECTS))
        for key in ("spot", "dedicated")
        if dice.chance(0.18)
    ]
    tolerations = [_toleration(dice, taint) for taint in taints if dice.chance(0.3)]
    return present(nodeLabels=labels, nodeTaints=taints, tolerations=tolerations)


def picky_pod(dice: Dice, flavors: Iterable[Data]) -> Data:
    taints = {taint["key"]: taint for flavor in flavors for taint in flavor.get("nodeTaints", [])}
    spec: Data = {"tolerations": [_toleration(dice, taint) for taint in taints.values() if dice.chance(0.6)]}
    if dice.chance(0.25):
        key = dice.choice(list(LABELS))
        spec["nodeSelector"] = {key: dice.choice(LABELS[key])}
    if dice.chance(0.2):
        terms = [
            {"matchExpressions": [_expression(dice) for _ in range(dice.randint(1, 2))]}
            for _ in range(dice.randint(1, 2))
        ]
        required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
        spec["affinity"] = {"nodeAffinity": required}
    return spec


def _toleration(dice: Dice, taint: Data) -> Data:
    """Usually one that matches, sometimes a near miss."""
    effect = dice.choice([taint["effect"], taint["effect"], None, None, "NoExecute"])
    if dice.chance(0.5):
        return present(key=taint["key"] if dice.chance(0.85) else None, operator="Exists", effect=effect)
    operator = dice.choice(["Equal", None])
    value = taint.get("value") if dice.chance(0.8) else "b"
    return present(key=taint["key"], operator=operator, value=value, effect=effect)


def _expression(dice: Dice) -> Data:
    key = dice.choice(list(LABELS))
    numeric = ["Gt", "Lt"] if key == "gen" else []
    operator = dice.choice(["In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist", *numeric])
    return present(
        key=key, operator=operator, values=dice.sample(LABELS[key], _VALUES_TAKEN.get(operator, 0))
    )
