"""A figure that a notebook shows as a picture, whether or not pyplot has been used."""

import io

from matplotlib.figure import Figure

_SHARPNESS = 2  # pixels for each one that the notebook lays out, as on a high-resolution screen


class NotebookFigure(Figure):
    """Jupyter learns to show a plain `Figure` only when pyplot starts its backend."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        file = io.BytesIO()
        self.savefig(file, format="png", dpi=_SHARPNESS * self.dpi)
        return file.getvalue(), {"width": round(self.get_figwidth() * self.dpi)}
