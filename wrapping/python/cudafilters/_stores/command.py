"""The command's job if it reads or writes a store."""

import contextlib
import re
import signal
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from distributed.system import MEMORY_LIMIT

from .. import _filters, _io, _runtime
from .._arrays import is_dask_array
from .._image import Image
from .._images.dask import NeedsWholeImage
from . import cluster
from .info import describe
from .request import Request
from .table import write_table
from .writing import Draft, write_store


class Job(Request):
    def say(self, text: str) -> None:
        print(f"{self.settings['prefix'] or ''}{text}", flush=True)

    def complain(self, message: object, *_: object, kind: str = "warning: ", **__: object) -> None:
        advice = "move it to the input's grid with resample --like"
        line = re.sub("resample it (first|with like=image)", advice, " ".join(str(message).split()))
        print(f"cudafilters: {kind}{self.settings['prefix'] or ''}{line}", file=sys.stderr, flush=True)

    def check_fits(self, image: Image, cause: str) -> None:
        """An image and its result, which may have wider pixels."""
        if image.pixels.size * (image.pixels.itemsize + 4) > (self.settings["memory_limit"] or MEMORY_LIMIT // 2):
            limit = "--host-memory-limit" if self.settings["memory_limit"] else "half of this machine's memory"
            raise ValueError(f"{cause} needs the whole image at once, and that does not fit into {limit}; crop a part")

    def filter(self, image: Image, functions: list[Callable[[Any], Any]]) -> Image:
        options = {"device": self.settings["device"], "keep_alpha": bool(self.settings["keep_alpha"])}
        if not functions:
            return self.with_voxel_size(image) if self.settings["voxel_size"] else image
        if is_dask_array(image.pixels) and image.pixels.npartitions > 1:
            try:
                return _filters.chain(image, *functions, **options)
            except NeedsWholeImage as error:
                self.check_fits(image, name := error.name.replace("_", "-"))
                self.complain(f"{name} needs the whole image at once, so all chunks are joined on this machine")
        return _filters.chain(image.with_pixels(np.asarray(image)), *functions, **options)

    def connect(self, image: Image, draft: Draft | None) -> contextlib.AbstractContextManager[Any]:
        """Gives a client, or None if the job needs no cluster."""
        scheduler, memory, device = (self.settings[name] for name in ("scheduler", "memory_limit", "device"))
        if scheduler or (self.steps and is_dask_array(image.pixels) and image.pixels.npartitions > 1):
            return cluster.connect(scheduler, memory, device, [*self.stores, *([draft.path] if draft else [])])
        return contextlib.nullcontext()

    def describe_run(self, client: Any, seconds: float) -> str:
        if not self.steps:
            return f"wrote {self.settings['output']}"
        reports = list(client.run(_runtime.last_run_of_process).values()) if client else []
        where = next(filter(None, [*reports, _runtime.last_run()]), "cpu")
        workers = f", with {len(reports)} worker{'s' * (len(reports) > 1)}," if reports else ""
        return f"{self.steps[0][0] if len(self.steps) == 1 else 'chain'} ran on {where}{workers} in {seconds:.3g} s"

    def tabulate(self) -> None:
        settings = self.settings
        images = [
            self.read(settings[name], False, name == "input" or settings["table"] == "compare")
            for name in ("input", "second")
            if settings[name]
        ]
        if settings["table"] == "compare":
            for image in images:
                self.check_fits(image, "compare")
            images = [image.with_pixels(np.asarray(image)) for image in images]
        self.steps = [(settings["table"], [])]
        only = [int(word.split(".")[0]) for word in (settings["labels"] or "").split()]
        with self.connect(max(images, key=lambda image: is_dask_array(image.pixels)), None):
            table = getattr(_filters, settings["table"])(*images, only=only, device=settings["device"])
        write_table(table, settings["output"] and Path(settings["output"]))

    def run(self) -> None:
        settings, began = self.settings, time.perf_counter()
        image = self.read(settings["input"], True, bool(settings["takes_labels"]))
        if not settings["output"]:
            self.say(describe(image, settings["input"]))
            return

        functions, output = list(map(self.to_function, self.steps)), Path(settings["output"])
        compress = None if settings["compress"] is None else bool(settings["compress"])
        _runtime.watch_measures(lambda name, value: self.say(f"{name}: {int(value) if value == int(value) else value}"))
        with (
            Draft(output) if _io.is_store(output) else contextlib.nullcontext() as draft,
            self.connect(image, draft) as client,
        ):
            result = self.filter(image, functions)
            if draft:
                write_store(result, draft, compress)
            else:
                self.check_fits(result, f"writing '{output}'")
                _io.write(result, output, compress=compress)
            summary = self.describe_run(client if is_dask_array(result.pixels) else None, time.perf_counter() - began)
        if not settings["quiet"]:
            self.say(summary)


def main(words: list[str]) -> int:
    """A signal unwinds the job, which then removes its draft."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    job = Job(words)
    warnings.showwarning = job.complain
    warnings.simplefilter("ignore")
    warnings.filterwarnings("once", module="__main__")  # The package's own warnings name their outermost caller.
    try:
        job.tabulate() if "table" in job.settings else job.run()
    except Exception as error:
        step = "".join(getattr(error, "__notes__", ())[:1]).removeprefix("In ").removesuffix(" of the chain.")
        job.complain(f"{step}: {error}" if step.startswith("step") else str(error) or type(error).__name__, kind="")
        return 1
    return 0
