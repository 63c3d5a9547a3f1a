"""The job of `measure` and `compare` if they read a store."""

import csv
import io
import json
import math
import os
import sys
import tempfile
from pathlib import Path

from .._images.tables import Table


def write_table(table: Table, path: Path | None) -> None:
    """As the command writes it for files. A store names no labels, so no text needs guarding."""
    columns = (
        [None if isinstance(value, float) and not math.isfinite(value) else value for value in each.tolist()]
        for each in table.values()
    )
    rows, text = list(zip(*columns, strict=True)), io.StringIO()
    if path and path.suffix.lower() == ".json":
        json.dump([dict(zip(table, row, strict=True)) for row in rows], text, indent=2)
    else:
        csv.writer(text, lineterminator="\n").writerows([table, *rows])
    if not path:
        sys.stdout.write(text.getvalue())
        return
    with tempfile.TemporaryDirectory(dir=(target := path.resolve()).parent) as folder:
        (draft := Path(folder, "table")).write_text(text.getvalue(), "utf-8")
        if target.exists():
            draft.chmod(target.stat().st_mode)
        os.replace(draft, target)
