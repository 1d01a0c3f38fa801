"""Amounts in steps (a quarter of a CPU, 512Mi of memory, one GPU), and their spellings."""

from qlint.core.documents import Data
from tools.generators.dice import Dice
from tools.manifests import GPU

Amounts = dict[str, int]


def spelt(dice: Dice, amounts: Amounts) -> Data:
    return {resource: _quantity(dice, resource, steps) for resource, steps in amounts.items()}


def _quantity(dice: Dice, resource: str, steps: int) -> str | int:
    if resource == GPU:
        return _number(dice, steps)
    if resource == "memory":
        return f"{steps // 2}Gi" if steps % 2 == 0 and dice.chance(0.8) else f"{steps * 512}Mi"
    if steps % 4 == 0 and dice.chance(0.85):
        return _number(dice, steps // 4)
    return dice.choice([f"{steps * 250}m", f"{steps * 250}m", str(steps / 4)])


def _number(dice: Dice, value: int) -> str | int:
    spellings: list[str | int] = [value, str(value)]
    return dice.choice(spellings)
