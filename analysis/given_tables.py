"""Take the data frame that a caller gives to a model."""

import pandas as pd

from analysis.errors import InputError
from analysis.tables import participant_column


def as_table(frame: object) -> pd.DataFrame:
    """Return the frame, with its index as columns if that names the participants.

    `groupby` and `pivot` leave them there, where the models would miss them and pool everyone.

    Raises:
        InputError: If it is not a DataFrame.
    """
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"the table must be a pandas DataFrame, not a {type(frame).__name__}; "
            "analysis.read_table makes one from a file"
        )
    levels = [name for name in frame.index.names if name and name not in frame.columns]
    if levels and participant_column(frame.index.to_frame(index=False)[levels]):
        return frame.reset_index(levels)
    return frame
