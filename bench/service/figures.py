"""What every row takes and gives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROUNDS = 5


@dataclass
class Towns:
    one_map: Path
    small: Path
    large: Path
    smallville: Path | None


@dataclass
class Figure:
    name: str
    value: float
    detail: str
    at_most: float = float("inf")
    at_least: float = float("-inf")

    def is_met(self) -> bool:
        return self.at_least <= self.value <= self.at_most

    def __str__(self) -> str:
        target = f">= {self.at_least:g}" if self.at_least > 0 else f"<= {self.at_most:g}"
        return f"{self.name:<38}{self.value:>8.2f}  {target:<7} {'met' if self.is_met() else 'MISSED':<7}{self.detail}"


def medians(rounds: Iterable[Sequence[float]]) -> list[float]:
    return [median(column) for column in zip(*rounds)]
