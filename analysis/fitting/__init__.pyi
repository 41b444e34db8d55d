from .design import design_tables as design_tables
from .plots import plot_fit as plot_fit
from .results import RatingFit as RatingFit
from .scores import fit_ratings as fit_ratings
