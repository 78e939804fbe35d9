"""A Parquet file as a table, through pyarrow."""

import io

import pandas as pd

from dimwidgets.tables import files, memory
from dimwidgets.tables.table import Table


def parquet_table(content: bytes, title: str) -> Table:
    parquet = files.optional("pyarrow.parquet", "Parquet")
    with files.refusing_damage("Parquet"):
        about = parquet.read_metadata(io.BytesIO(content))
        groups = map(about.row_group, range(about.num_row_groups))
        cells = sum(group.column(k).num_values for group in groups for k in range(about.num_columns))
        files.check_size(cells, about.num_rows, about.num_columns)  # a small file can unpack to any size
        frame = pd.read_parquet(io.BytesIO(content))
    return memory.frame_table(frame, title)
