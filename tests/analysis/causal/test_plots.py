import numpy as np
import pytest

from analysis import causal


def brightest(axes):
    """The (w0, w1) at which a panel's density is highest."""
    image = axes.images[0]
    left, right, bottom, top = image.get_extent()
    pixels = image.get_array()
    y, x = np.add(np.unravel_index(pixels.argmax(), pixels.shape), 0.5) / pixels.shape
    return left + x * (right - left), bottom + y * (top - bottom)


@pytest.mark.parametrize(
    ("table", "direction"), [((60, 40, 20, 80), "generative"), ((10, 90, 20, 80), "preventive")]
)
@pytest.mark.parametrize("scale", [1, 10**5])
def test_the_posterior_peaks_at_the_planted_strengths(table, direction, scale):
    panel = causal.plot_posterior(*np.multiply(table, scale), direction, "uniform").axes[1]
    assert brightest(panel) == pytest.approx((0.2, 0.5), abs=0.02 / np.sqrt(scale))


def test_ns_expects_a_strong_preventer_of_a_strong_background():
    panel = causal.plot_priors(["ns"]).axes[1]
    assert panel.get_title() == "ns, preventive"
    assert brightest(panel) == pytest.approx((1, 1), abs=0.01)


def test_learning_ends_at_the_support_of_the_whole_table():
    uniform, ns, _ = causal.plot_learning([1, 0] * 8, [1, 0] * 8).axes[0].lines
    assert ns.get_xydata()[-1] == pytest.approx([16, 17.848], abs=5e-4)
    assert uniform.get_xydata()[-1] == pytest.approx([16, 8.019], abs=5e-4)


def test_the_stretch_in_which_the_trials_so_far_look_preventive_is_shaded():
    axes = causal.plot_learning([1, 0, 1, 1, 0, 0], [0, 1, 1, 1, 0, 0]).axes[0]
    (stretch,) = axes.collections[0].get_paths()
    assert tuple(stretch.get_extents().intervalx) == (1.5, 4.5)
