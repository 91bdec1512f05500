import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, special

from ordviz.core.categories import category_probabilities
from ordviz.core.effects.winning import latent_win, latent_win_probit
from ordviz.core.links import get_link
from tests.reference.answers import LINKS, SHAPES, numerical_slopes

pytestmark = pytest.mark.parametrize("link", LINKS)

PAIRS = [(0.7, 1.0, 1.0), (-0.4, 0.3, 2.0), (1.5, 2.5, 0.6), (-2.0, 1.1, 0.9), (0.3, 0.5, 0.8)]


def test_link_matches_scipy(link):
    ours, theirs, z = get_link(link), SHAPES[link], np.linspace(-5, 5, 21)
    for name in ("cdf", "sf", "pdf", "log_cdf", "log_sf", "log_pdf"):
        expected = getattr(theirs, name.replace("_", ""))(z)
        assert_allclose(getattr(ours, name)(z), expected, atol=1e-15 * ("log" in name))
    assert_allclose(ours.quantile(np.array([0.01, 0.6])), theirs.ppf([0.01, 0.6]))
    assert_allclose([ours.mean, ours.sd**2, ours.skewness], theirs.stats(moments="mvs"))


def test_tiny_probabilities_keep_their_digits_in_both_tails(link):
    reach = {"probit": (-9, 9), "logit": (-50, 50), "loglog": (-4, 50), "cloglog": (-50, 4)}[link]
    shares = category_probabilities(get_link(link), np.array(reach), np.zeros(1), np.ones(1))[0]
    assert_allclose(shares[[0, 2]], [SHAPES[link].cdf(reach[0]), SHAPES[link].sf(reach[1])])


def test_latent_win_matches_integration(link):
    shape = SHAPES[link]
    z = np.linspace(-35, 35, 14001)
    with np.errstate(over="ignore"):
        expected = [
            integrate.simpson(shape.pdf(z) * shape.cdf((gap + a * z) / b), x=z)
            for gap, a, b in PAIRS
        ]
    assert_allclose(latent_win(get_link(link), *np.transpose(PAIRS)), expected, atol=1e-10)


def test_slopes_of_the_latent_win_match_numerical_ones(link):
    def probit_of_win(x):
        return special.ndtri(latent_win(get_link(link), x[0], *np.exp(x[1:])))

    probits, slopes = latent_win_probit(get_link(link), *np.transpose(PAIRS))
    for (gap, *scales), probit, slope in zip(PAIRS, probits, slopes, strict=True):
        at = np.array([gap, *np.log(scales)])
        assert probit == pytest.approx(probit_of_win(at))
        assert_allclose(slope, numerical_slopes(probit_of_win, at), atol=1e-7)
