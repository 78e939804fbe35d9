"""Try a student's answer on fresh inputs, and say what is wrong with it."""

import traceback
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

TRIALS = 3

Checker = Callable[[Any, np.random.Generator], str | None]
"""Takes the answer and a source of fresh inputs. Raises a Hint, or may remark on a right answer."""

CHECKERS: dict[str, Checker] = {}


class Hint(Exception):
    """What a wrong answer should hear."""


@dataclass(frozen=True)
class Verdict:
    """True if the answer is right."""

    status: Literal["correct", "not yet", "not attempted"]
    message: str = ""

    def __bool__(self) -> bool:
        return self.status == "correct"

    def _ipython_display_(self) -> None:
        """`check` has printed it already."""


def exercise(checker: Checker) -> Checker:
    """Register a checker under its own name, which is the name that the student's answer has."""
    CHECKERS[checker.__name__] = checker
    return checker


def check(answer: Any, value: Any = ..., *, seed: int | None = None) -> Verdict:
    """Check a function, as `check(my_function)`, or a prediction, as `check("its_name", value)`."""
    name = answer if isinstance(answer, str) else getattr(answer, "__name__", repr(answer))
    if name not in CHECKERS:
        raise ValueError(
            f"There is no exercise called {name!r}. Keep the name that the exercise's cell gives."
        )
    verdict = _judge(
        CHECKERS[name], value if isinstance(answer, str) else answer, np.random.default_rng(seed)
    )
    sign = {"correct": "✓", "not yet": "✗", "not attempted": "○"}[verdict.status]
    print(f"{sign} {name}: {verdict.status}. {verdict.message}".rstrip())
    return verdict


def expect(
    got: Any, wanted: ArrayLike, mistakes: Mapping[str, ArrayLike] | None = None, *, rtol: float = 1e-4
) -> None:
    """Raise a Hint unless `got` is close to `wanted`. `mistakes` maps a hint to the result that earns it."""
    try:
        result, right = np.asarray(got, dtype=float), np.asarray(wanted, dtype=float)
    except (TypeError, ValueError):
        raise Hint(f"Expected numbers, and got a {type(got).__name__}.") from None

    def matches(other: ArrayLike) -> bool:
        margin = rtol * 1e-2 * np.abs(np.nan_to_num(other, posinf=0, neginf=0)).max(initial=0) + 1e-12
        return result.shape == np.shape(other) and np.allclose(result, other, rtol, margin, equal_nan=True)

    if matches(right):
        return
    for hint, mistaken in (mistakes or {}).items():
        if matches(mistaken):
            raise Hint(hint)
    if result.shape != right.shape:
        raise Hint(f"Expected {_shape_in_words(right.shape)}, and got {_shape_in_words(result.shape)}.")
    if not np.isfinite(result).all():
        raise Hint("The result holds NaN or infinity. Look for a division by zero or the logarithm of zero.")
    worst = np.unravel_index(np.abs(result - right).argmax(), right.shape)
    place = f" at {list(map(int, worst))}" if worst else ""
    raise Hint(f"On a fresh input, expected {right[worst]:.4g}{place}, and got {result[worst]:.4g}.")


def _judge(checker: Checker, answer: Any, random: np.random.Generator) -> Verdict:
    if answer is ...:
        return Verdict("not attempted")
    try:
        remarks = [checker(_guarded(answer), random) for _ in range(TRIALS if callable(answer) else 1)]
    except NotImplementedError:
        return Verdict("not attempted")
    except Hint as hint:
        return Verdict("not yet", str(hint))
    except Exception as error:
        return Verdict("not yet", _blame(error, answer))
    return Verdict("correct", remarks[-1] or "")


def _guarded(answer: Any) -> Any:
    """The answer gets copies, so that writing to its input cannot change what it is compared with."""

    def call(*arguments: Any, **keywords: Any) -> Any:
        if (result := answer(*deepcopy(arguments), **deepcopy(keywords))) is None:
            raise Hint("Your function returned None. Does it end in `return` (or `yield`, for a generator)?")
        return result

    return call if callable(answer) else answer


def _blame(error: Exception, answer: Any) -> str:
    file = getattr(getattr(answer, "__code__", None), "co_filename", None)
    own = [step for step in traceback.extract_tb(error.__traceback__) if step.filename == file]
    if not own:
        return f"The answer is not of the kind that the exercise asks for ({type(error).__name__}: {error})."
    return f"Your line `{own[-1].line}` raised {type(error).__name__}: {error}"


def _shape_in_words(shape: tuple[int, ...]) -> str:
    return f"an array of shape {shape}" if shape else "one number"
