"""The scripted module that switches `cudafilters.segment_editor` on at Slicer's start, and holds its check box."""

import importlib
import logging
import os
import sys
from typing import Any

qt: Any = importlib.import_module("qt")
slicer: Any = importlib.import_module("slicer")
scripted: Any = importlib.import_module("slicer.ScriptedLoadableModule")

_SETTING = "CudaSegmentEditor/Enabled"
_LOG = logging.getLogger("cudafilters.segment_editor")


class _StatusBar(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        slicer.util.showStatusMessage(record.getMessage(), 8000)


def _is_wanted() -> bool:
    return bool(slicer.util.settingsValue(_SETTING, True, converter=slicer.util.toBool))


def _switch(is_on: bool) -> None:
    package = os.path.join(os.path.dirname(os.path.abspath(__file__)), "python")
    if package not in sys.path:
        sys.path.insert(0, package)
    try:
        effects = importlib.import_module("cudafilters.segment_editor")
    except ImportError as error:
        _LOG.warning("The Segment Editor stays on the CPU: this Slicer's Python cannot load cudafilters: %s", error)
        return
    if is_on:
        effects.enable()
    else:
        effects.disable()


class CudaSegmentEditor(scripted.ScriptedLoadableModule):  # type: ignore[misc]
    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        parent.title = "CUDA Segment Editor"
        parent.categories = ["Segmentation"]
        parent.contributors = ["ITKCudaFilters contributors"]
        parent.helpText = "Runs Smoothing, Margin, Hollow and Islands on an NVIDIA GPU, with the same voxels."
        parent.acknowledgementText = ""
        _LOG.handlers = [_StatusBar()]
        if _is_wanted():
            _switch(True)


class CudaSegmentEditorWidget(scripted.ScriptedLoadableModuleWidget):  # type: ignore[misc]
    def setup(self) -> None:
        super().setup()
        self.checkBox = qt.QCheckBox("Run Smoothing, Margin, Hollow and Islands on the GPU")
        self.checkBox.checked = _is_wanted()
        self.checkBox.connect("toggled(bool)", self.onToggled)
        self.layout.addWidget(self.checkBox)
        self.layout.addStretch(1)

    def onToggled(self, isOn: bool) -> None:
        qt.QSettings().setValue(_SETTING, isOn)
        _switch(isOn)
