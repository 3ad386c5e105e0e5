"""Optuna's studies, trials and distributions as the command takes them."""

import math
from collections.abc import Container, Sequence
from typing import Any

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.trial import FrozenTrial, TrialState

from ._choices import text_of
from ._link import Message, ParetogenError

# Optuna's samplers keep the values of constraints_func under this system attribute.
_CONSTRAINTS = "constraints"


def outline(study: optuna.Study, names: Sequence[str] | None = None) -> Message:
    """The objectives are named as in Optuna's data frames, unless there are names."""
    count = len(study.directions)
    names = names or (["value"] if count == 1 else [f"values_{i}" for i in range(count)])
    objectives = [{"name": name, "maximize": goal == optuna.study.StudyDirection.MAXIMIZE} for name, goal in zip(names, study.directions, strict=True)]
    return {"name": "study" if study.study_name.startswith("no-name-") else study.study_name, "objectives": objectives}


def texts(choices: Sequence[Any]) -> list[str]:
    """Optuna allows 1 beside "1", and any object."""
    listed: dict[str, None] = {}
    for i, choice in enumerate(choices):
        try:
            text = text_of(choice)
        except ParetogenError:
            text = f"choice {i}"
        while text in listed:
            text += "'"
        listed[text] = None
    return list(listed)


def _parameter(name: str, value: Any, distribution: BaseDistribution) -> Message:
    inner = distribution.to_internal_repr(value)
    if isinstance(distribution, CategoricalDistribution):
        choices = texts(distribution.choices)
        return {"name": name, "value": choices[int(inner)], "choices": choices}
    if not isinstance(distribution, (FloatDistribution, IntDistribution)):
        raise ParetogenError(f"{name} has a {type(distribution).__name__}; only floats, integers and categories can be searched")
    return {
        "name": name,
        "value": inner,
        "min": distribution.low,
        "max": distribution.high,
        "step": distribution.step,
        "log": distribution.log,
        "whole": isinstance(distribution, IntDistribution),
    }


def _finite(values: Sequence[float]) -> list[float | None]:
    return [float(value) if math.isfinite(value) else None for value in values]


def described(trial: FrozenTrial, constrained: bool, imposed: Container[str] = ()) -> Message:
    # Another thread may be adding a parameter.
    parameters = [_parameter(name, value, trial.distributions[name]) for name, value in list(trial.params.items()) if name in trial.distributions]
    message: Message = {"number": trial.number, "parameters": parameters}
    if not trial.state.is_finished():
        return {**message, "state": "running"}
    for parameter in parameters:
        parameter["imposed"] = parameter["name"] in imposed
    if trial.duration:
        message["seconds"] = max(trial.duration.total_seconds(), 0)
    if trial.state != TrialState.COMPLETE:
        return {**message, "state": "failed", "error": "the trial was pruned" if trial.state == TrialState.PRUNED else "the trial failed"}
    if constrained:
        message["constraints"] = _finite([0 if value == -math.inf else value for value in trial.system_attrs.get(_CONSTRAINTS) or ()])
    return {**message, "state": "complete", "values": _finite(trial.values)}


def nearest(proposed: Any, distribution: BaseDistribution) -> Any:
    """Returns the distribution's value for a proposed one, which may be of an earlier range. It raises LookupError if there is none."""
    if isinstance(distribution, CategoricalDistribution):
        return dict(zip(texts(distribution.choices), distribution.choices, strict=True))[proposed]
    if isinstance(proposed, str) or not isinstance(distribution, (FloatDistribution, IntDistribution)):
        raise LookupError(proposed)  # noqa: TRY004 - the parameter has become another kind
    low, high, step = distribution.low, distribution.high, distribution.step
    value = min(max(proposed, low), high)
    if isinstance(distribution, IntDistribution):
        return int(min(low + round((value - low) / distribution.step) * distribution.step, high))
    if step and abs(math.remainder(value - low, step)) > 1e-9 * step:
        value = min(low + round((value - low) / step) * step, high)
    return float(value)
