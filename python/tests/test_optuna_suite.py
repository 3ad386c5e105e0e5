"""Optuna's own suite for samplers. Its one other case is for samplers that must refuse several objectives."""

import pytest
from support import needs

needs("optuna")

from optuna.testing import pytest_samplers

from paretogen.optuna import Sampler


class Seeded:
    @pytest.fixture
    def sampler(self):
        # With the least start, the models choose in these short studies too.
        return lambda: Sampler(seed=1, n_startup_trials=1)


class TestBasic(Seeded, pytest_samplers.BasicSamplerTestCase):
    pass


class TestRelative(Seeded, pytest_samplers.RelativeSamplerTestCase):
    pass


class TestMultiObjective(Seeded, pytest_samplers.MultiObjectiveSamplerTestCase):
    pass
