"""paretogen's search for any Optuna study: `optuna.create_study(sampler=Sampler())`."""

import contextlib
import json
import os
import secrets
import threading
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

try:
    import optuna
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("paretogen.optuna needs Optuna; install it with `pip install optuna`", name=error.name) from error
from optuna.distributions import BaseDistribution, CategoricalDistribution
from optuna.samplers._base import _process_constraints_after_trial
from optuna.trial import FrozenTrial, TrialState

from ._answers import Path
from ._choices import Choices
from ._evaluate import success
from ._link import Link, Message
from ._run import Run
from ._trials import described, nearest, outline, texts

__all__ = ["Sampler", "to_run"]


class _Search:
    """The command's search for one study, and how much of the study it has heard."""

    def __init__(self, identity: object, opening: Message) -> None:
        self.identity = identity
        self._opening: Message | None = opening
        self._link: Link | None = None
        self._seen = 0
        # How many parameters each unfinished trial had when it was last sent, by its position.
        self._unfinished: dict[int, int] = {}
        # By a trial's number, the parameters that something else has set, as a PartialFixedSampler does.
        self.imposed: dict[int, set[str]] = {}

    @property
    def usable(self) -> bool:
        return self._link is None or self._link.usable

    def propose(self, trials: list[FrozenTrial], number: int, constrained: bool) -> Message:
        """Only what is new is sent, so the cost does not grow with the study."""
        if self._link is None and not any(trial.params for trial in trials):
            return {}
        self._unfinished.update(dict.fromkeys(range(self._seen, len(trials)), 0))
        self._seen = len(trials)
        news = []
        for position, sent in list(self._unfinished.items()):
            trial = trials[position]
            if trial.state.is_finished():
                del self._unfinished[position]
                news.append(described(trial, constrained, self.imposed.pop(trial.number, ())))
            elif len(trial.params) > sent:
                self._unfinished[position] = len(trial.params)
                news.append(described(trial, constrained))

        self._link = self._link or Link(os.getcwd())
        opening, self._opening = self._opening, None
        return self._link.request({"method": "sample", "outline": opening, "trials": news, "number": number}, []) or {}


@dataclass
class _Proposal:
    """The values for a running trial, and the parameters that it has asked for."""

    values: Message
    asked: set[str] = field(default_factory=set)


class Sampler(optuna.samplers.BaseSampler):
    """Chooses each trial's parameters by paretogen's search. All that it knows comes from the study's trials.

    Args:
        seed: With one, a study that runs one trial at a time can be repeated.
        constraints_func: Gives a finished trial's constraints, as for Optuna's samplers. One holds if it is at most 0.
        n_startup_trials: The trials that spread over the ranges before any model is used. By default it suits the number of parameters.
        noisy: Says that the same parameters give other values again. Otherwise a trial may be repeated to find that out.
    """

    def __init__(
        self,
        *,
        seed: int | None = None,
        constraints_func: Callable[[FrozenTrial], Sequence[float]] | None = None,
        n_startup_trials: int | None = None,
        noisy: bool = False,
    ) -> None:
        if n_startup_trials is not None and n_startup_trials < 0:
            raise ValueError(f"n_startup_trials is {n_startup_trials}; give 0 or more")
        self._seed = secrets.randbits(63) if seed is None else int(seed) % 2**64
        self._constraints_func = constraints_func
        self._settings = {"initial": 0 if n_startup_trials is None else max(n_startup_trials, 1), "noisy": noisy}
        self._begin()

    def _begin(self) -> None:
        self._lock = threading.Lock()
        self._search: _Search | None = None
        # Those of the running trials, by study and trial.
        self._proposals: dict[tuple[str, int], _Proposal] = {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("_lock", "_search", "_proposals")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._begin()

    def infer_relative_search_space(self, study: optuna.Study, trial: FrozenTrial) -> dict[str, BaseDistribution]:
        """It is empty, so that Optuna asks for each parameter with the range that it has in this trial. They still come from one design."""
        return {}

    def sample_relative(self, study: optuna.Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]) -> dict[str, Any]:
        return {name: self.sample_independent(study, trial, name, distribution) for name, distribution in search_space.items()}

    def sample_independent(self, study: optuna.Study, trial: FrozenTrial, param_name: str, param_distribution: BaseDistribution) -> Any:
        proposal = self._proposal(study, trial)
        proposal.asked.add(param_name)
        with contextlib.suppress(LookupError):
            return nearest(proposal.values[param_name], param_distribution)
        # No trial has shown this parameter yet. The draw depends on nothing but the trial, so neither threads nor a restart repeat it.
        seed = zlib.crc32(ascii((self._seed, trial.number, param_name)).encode())
        return optuna.samplers.RandomSampler(seed).sample_independent(study, trial, param_name, param_distribution)

    def after_trial(self, study: optuna.Study, trial: FrozenTrial, state: TrialState, values: Sequence[float] | None) -> None:
        with self._lock:
            proposal = self._proposals.pop((study.study_name, trial._trial_id), None)
            if proposal and self._search:
                self._search.imposed[trial.number] = {name for name, d in trial.distributions.items() if name not in proposal.asked and not d.single()}
        if self._constraints_func is not None:
            _process_constraints_after_trial(self._constraints_func, study, trial, state)

    def _proposal(self, study: optuna.Study, trial: FrozenTrial) -> _Proposal:
        key = (study.study_name, trial._trial_id)
        if key not in self._proposals:
            with self._lock:
                if key not in self._proposals:
                    self._proposals[key] = _Proposal(self._propose(study, trial))
        return self._proposals[key]

    def _propose(self, study: optuna.Study, trial: FrozenTrial) -> Message:
        # With Hyperband, the study itself shows only one bracket's trials.
        trials = study._storage.get_all_trials(study._study_id, deepcopy=False)
        identity = (study.study_name, study._study_id, trials[0].datetime_start if trials else None)
        search, self._search = self._search, None  # after an error, what it has heard is unknown
        if search is None or search.identity != identity or not search.usable:
            search = _Search(identity, {**outline(study), **self._settings, "seed": self._seed})
        proposal = search.propose(trials, trial.number, self._constraints_func is not None)
        self._search = search
        return proposal


def to_run(study: optuna.Study, path: Path | None = None, *, replace: bool = False) -> Run:
    """Writes the finished trials of a study, whatever its sampler, as a run to query, explain and explore.

    A row's id is its trial's number plus 1, and the user attributes are further outputs. The objectives have the study's metric names.
    Without a path the file is temporary. A run file that is at the path already is refused, unless `replace` is set.
    """
    trials = study.get_trials(deepcopy=False)
    listed = {name: d.choices for trial in trials for name, d in trial.distributions.items() if isinstance(d, CategoricalDistribution)}
    choices = Choices({name: dict(zip(texts(objects), objects, strict=True)) for name, objects in listed.items()})
    run = Run(path)
    run._listed = choices
    run._request(
        "convert",
        outline={**outline(study, study.metric_names), "seed": 1},
        trials=[{**described(trial, True), "extra": _extra(trial)} for trial in trials],
        choices=choices.literals(),
        replace=replace,
    )
    return run


def _extra(trial: FrozenTrial) -> Message:
    """Returns the user attributes as a run keeps a function's further outputs, with text for a number that is not finite."""
    return dict(json.loads(success(trial.user_attrs)["outputs"], parse_constant=str))
