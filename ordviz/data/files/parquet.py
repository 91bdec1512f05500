"""Read Parquet files, whose columns come with their names and types."""

from typing import BinaryIO

import pandas as pd

from ordviz.data.files.damage import refusing_damage
from ordviz.data.files.extras import file_reader
from ordviz.data.limits import refuse_large_file

_BYTES_A_CELL = 8
_DAMAGED = "it is damaged or is not a Parquet file. Export it again."


def read_parquet(file: BinaryIO) -> pd.DataFrame:
    """Read the table, with any labels that pandas saved as its index turned into columns."""
    arrow, parquet = file_reader("pyarrow"), file_reader("pyarrow.parquet")
    with refusing_damage(_DAMAGED, arrow.ArrowException):
        reader = parquet.ParquetFile(file)
        refuse_large_file(reader.metadata.num_rows * reader.metadata.num_columns * _BYTES_A_CELL)
        # Text that repeats is stored once, so only reading it shows its size.
        batches, size = [], 0
        for batch in reader.iter_batches(batch_size=8192):
            refuse_large_file(size := size + batch.nbytes)
            batches.append(batch)
        frame = arrow.Table.from_batches(batches, reader.schema_arrow).to_pandas()
    is_bare = frame.index.names == [None] and frame.index.dtype.kind in "iu"
    is_held = set(frame.index.names) <= set(frame.columns)
    frame = frame.reset_index(drop=is_bare or is_held, allow_duplicates=True)
    frame.attrs = {"notes": [], "questions": {}, "declared_missing": {}}
    return frame
