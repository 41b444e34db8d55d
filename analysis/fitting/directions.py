"""Work out which direction people were asked about, and which way their ratings point."""

import logging
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Values
from analysis.errors import InputError
from analysis.fitting.transform import standardised

Words = NDArray[np.str_]

_PLAIN_R = 0.5  # a correlation this high with the size of ΔP is not put down to chance
_PLAIN_LEAD = 0.1  # how far it must also exceed the correlation with ΔP itself

logger = logging.getLogger(__name__)


class Study(NamedTuple):
    """One study's ratings, with the ΔP of each one's table. Messages start with `name`.

    ΔP is the chance of the effect with the cause, minus its chance without the cause.
    """

    name: str
    ratings: Values
    delta_p: Values


def unstated_direction(study: Study) -> str:
    """The direction of a study that does not give one, as far as its ratings show it.

    Raises:
        InputError: Generative and preventive causes both get high ratings, so no direction fits.
    """
    of_preventers = study.ratings[study.delta_p < 0]
    if (of_preventers < 0).sum() > (of_preventers > 0).sum():
        direction, reason = "unknown", "the scale is taken to be signed, with prevention negative"
    elif not _high_for_preventers(study):
        direction, reason = "generative", "people are taken to have rated a generative cause"
    elif not (study.delta_p > 0).any():
        direction, reason = "preventive", "people are taken to have rated a preventive cause"
    else:
        raise InputError(
            f"{study.name}No direction is given, and ratings are high both where the cause makes "
            "the effect likelier and where it makes it rarer. Say what people were asked about: "
            "--column direction=YOURS if a column says, --direction contingency if each table "
            "was rated in its own direction, or --direction generative, preventive or unknown."
        )
    logger.warning("%sNo direction is given, so %s. --direction sets it.", study.name, reason)
    return direction


def prevention_is_negative(study: Study, preventive: NDArray[np.bool_]) -> bool:
    """Whether a study that asked about prevention wrote more of it as a lower number."""
    is_negative = bool(study.ratings[preventive].sum() < 0 <= study.ratings[~preventive].sum())
    if is_negative:
        logger.warning(
            "%sPreventers are rated below zero, so lower is taken for more preventive.", study.name
        )
    return is_negative


def _high_for_preventers(study: Study) -> bool:
    """Whether preventive causes get high ratings: the means follow |ΔP| clearly better than ΔP."""
    defined = ~np.isnan(study.delta_p)
    if not (study.delta_p < 0).any():
        return False
    levels, level = np.unique(study.delta_p[defined], return_inverse=True)
    means = np.bincount(level, study.ratings[defined]) / np.bincount(level)
    signed, size = standardised(np.array([levels, abs(levels)])) @ standardised(means)
    return bool(size > max(_PLAIN_R, signed + _PLAIN_LEAD))
