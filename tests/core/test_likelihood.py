import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import linalg

from ordviz.core.groups.likelihood import GroupLikelihood
from ordviz.core.likelihood import Cells
from ordviz.core.links import get_link
from ordviz.core.newton import maximise
from ordviz.core.regression.structure import regression_model, threshold_basis, with_own_cuts
from ordviz.core.variance import Sample
from tests.reference.answers import LINKS, SHAPES, numerical_slopes, plain_loglik

pytestmark = pytest.mark.parametrize("link", LINKS)

TABLE = np.array([[3.0, 9, 4, 0, 2], [1, 2, 8, 7, 3], [6, 0, 5, 2, 1]])


def dense(arrow):
    border = arrow.border.reshape(-1, len(arrow.corner))
    return np.block([[linalg.block_diag(*arrow.blocks), border], [border.T, arrow.corner]])


def assert_derivatives_match(model, at, as_matrix):
    point = model.at(at)
    slopes = numerical_slopes(lambda x: model.at(x).loglik, at)
    curvature = numerical_slopes(lambda x: model.at(x).gradient(), at)
    assert_allclose(point.gradient(), slopes, rtol=1e-6, atol=1e-6)
    assert_allclose(as_matrix(point.information(exact=True)), -curvature, rtol=1e-6, atol=1e-6)
    assert np.linalg.eigvalsh(as_matrix(point.information(exact=False))).min() > 0


@pytest.mark.parametrize("equal_variance", [False, True])
def test_group_derivatives_match_numerical_ones(link, equal_variance):
    model = GroupLikelihood(get_link(link), TABLE, equal_variance)
    at = model.start() + 0.05 * np.random.default_rng(0).normal(size=len(model.start()))
    own, thresholds = model.unpack(at)
    scale = 1.0 if equal_variance else np.exp(own[:, 1])
    assert model.at(at).loglik == pytest.approx(
        plain_loglik(link, TABLE, thresholds, own[:, 0], scale)
    )
    assert_derivatives_match(model, at, dense)


@pytest.mark.parametrize("spreads", [0, 2])
@pytest.mark.parametrize("own_cuts", [False, True])
@pytest.mark.parametrize("count", [60, 9000])
def test_regression_derivatives_match_numerical_ones(link, spreads, own_cuts, count):
    random = np.random.default_rng(1)
    category, weights = np.sort(random.integers(0, 4, count)), random.uniform(1, 2, count) / count
    x, z = random.uniform(-1, 1, (2, count)), random.uniform(-1, 1, (spreads, count))
    structure = threshold_basis("free", 3)
    model = regression_model(get_link(link), category, Sample.of(weights), x, z, structure)
    at = np.array([-1, 0.9, 1.1, 0.4, -0.3, *[0.2, -0.1][:spreads]])
    counts = weights[:, None] * np.eye(4)[category]
    expected = plain_loglik(link, counts, at[:3].cumsum(), at[3:5] @ x, np.exp(at[5:] @ z))
    assert model.at(at).loglik == pytest.approx(expected)
    if own_cuts:
        model, at = with_own_cuts(model, x[:1]), np.append(at, [0.1, -0.2])
    assert_derivatives_match(model, at, lambda arrow: arrow.corner)


@pytest.mark.parametrize("equal_variance", [False, True])
@pytest.mark.parametrize("sandwich", [False, True])
def test_arrow_algebra_matches_dense_algebra(link, equal_variance, sandwich):
    model = GroupLikelihood(get_link(link), TABLE, equal_variance)
    optimum = maximise(model.at, model.start())
    filling = optimum.point.scatter(TABLE * np.arange(1, 6)) if sandwich else None
    inverse = np.linalg.inv(dense(optimum.information))
    expected = inverse @ dense(filling) @ inverse if sandwich else inverse
    vector, size = np.arange(len(inverse)) - 2.0, len(model.own)
    assert_allclose(optimum.information.solve(vector), inverse @ vector)

    covariance = optimum.information.covariance(filling)
    assert_allclose(covariance.shared, expected[3 * size :, 3 * size :])
    assert_allclose(covariance.within_groups[1], expected[size : 2 * size, size : 2 * size])
    vector[size : 2 * size] = vector[3 * size :] = 0
    slopes = vector[None, :size], vector[None, 2 * size : 3 * size]
    assert_allclose(covariance.of_pairs([0], [2], *slopes), vector @ expected @ vector)


def test_cells_whose_probability_underflows_keep_their_log_and_slope(link):
    far = {"probit": [-60, 60], "logit": [-900, 900], "loglog": [-8, 900], "cloglog": [-900, 8]}[
        link
    ]
    lower, upper = np.array([-np.inf, far[1]]), np.array([far[0], np.inf])
    with np.errstate(all="ignore"):
        cells = Cells(get_link(link), lower, upper, np.zeros(2), None)
        # In its exponential tail a Gumbel probability equals the density.
        below = SHAPES[link].logpdf if link == "cloglog" else SHAPES[link].logcdf
        above = SHAPES[link].logpdf if link == "loglog" else SHAPES[link].logsf

        def expected(shift):
            return np.array([below(far[0] - shift[0]), above(far[1] - shift[0])])

        assert_allclose(cells.log_probability, expected([0]))
        assert_allclose(cells.scores()[2], numerical_slopes(expected, np.zeros(1))[:, 0], rtol=1e-6)
