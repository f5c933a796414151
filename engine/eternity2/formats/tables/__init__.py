"""Four-column lists of pieces or cells: the formats `e2pieces` and `csv`, in their many dialects."""

from .choices import OPTIONS
from .reading import read_table
from .writing import write_csv, write_e2pieces

__all__ = ["OPTIONS", "read_table", "write_csv", "write_e2pieces"]
