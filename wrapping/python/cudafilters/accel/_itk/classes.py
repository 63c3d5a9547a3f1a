"""The `itk.Cuda…ImageFilter` classes, as ITK's own wrapping of this module has them.

Each object is its parent's, with a note that its updates are ours.
"""

import functools
import sys
import weakref
from typing import Any

from ... import _native
from . import filters, notes, pipeline, watch_pipelines

itk: Any = sys.modules["itk"]


class _CudaMethods:
    """Comes before a class of `itk` among the bases."""

    parent_class: Any
    class_name: str

    @classmethod
    def New(cls, *args: Any, **kwargs: Any) -> Any:
        process = cls.parent_class.__New_orig__()
        process.__class__ = cls
        process._begin()
        return itk.support.template_class.New(process, *args, **kwargs)

    @classmethod
    def cast(cls, other: Any) -> Any:
        process = cls.parent_class.cast(other)
        if not notes.read(process).get("is_cuda"):
            raise RuntimeError(f"this is no {cls.class_name}")
        process.__class__ = cls
        return process

    def _begin(self) -> None:
        pass

    def GetNameOfClass(self) -> str:
        return self.class_name

    def SetDeviceMode(self: Any, name: str) -> None:
        """Takes "auto", "gpu" or "cpu"."""
        _native.parse_device_mode(name)
        if notes.read(self).get("mode") != name:
            notes.write(self, mode=name)
            self.Modified()

    def DescribeLastRun(self) -> str:
        return str(notes.read(self).get("last_run", "cpu ()"))


class _ChainMethods(_CudaMethods):
    """The parent is PyImageFilter, which calls us back. As any such filter, a chain needs its Python object."""

    _members: list[Any]
    _seen_time: int

    def _begin(self: Any) -> None:
        self._members, self._seen_time = [], 0
        self._SetSelf(self)
        self.SetPyGenerateOutputInformation(_ChainMethods._describe_output)
        self.SetPyGenerateInputRequestedRegion(_request_whole_input)
        self.SetPyEnlargeOutputRequestedRegion(_request_whole_output)
        self.SetPyGenerateData(_ChainMethods._generate)
        _chains[id(self)] = self

    def AddProcessObject(self: Any, process: Any) -> None:
        """Appends a CUDA filter, which must take the type of image that the last one makes."""
        if not isinstance(process, _CudaMethods):
            raise RuntimeError(f"{process.GetNameOfClass()} is not a CUDA filter.")
        if process is self or (isinstance(process, _ChainMethods) and process._holds(self)):
            raise RuntimeError("A chain cannot hold itself.")
        given = type(self._members[-1].GetOutput()) if self._members else itk.template(self)[1][0]
        if (taken := itk.template(process)[1][0]) is not given:
            raise RuntimeError(f"{process.GetNameOfClass()} takes {taken.__name__}, and would get {given.__name__}.")
        self._members.append(process)
        self.Modified()

    def ClearFilters(self: Any) -> None:
        self._members.clear()
        self.Modified()

    def GetNumberOfFilters(self) -> int:
        return len(self._members)

    def _holds(self, other: Any) -> bool:
        return any(each is other or (isinstance(each, _ChainMethods) and each._holds(other)) for each in self._members)

    def _filters(self) -> list[Any]:
        return [
            one for each in self._members for one in (each._filters() if isinstance(each, _ChainMethods) else [each])
        ]

    def _time_of_members(self) -> int:
        times = [0]
        for member in self._members:
            times += [member.GetMTime(), member._time_of_members() if isinstance(member, _ChainMethods) else 0]
            for image in pipeline.inputs_of(member)[member.GetInput() is not None :]:
                image.UpdateOutputInformation()
                times += [image.GetMTime(), image.GetPipelineMTime()]
        return int(max(times))

    def _through_members(self: Any, runs: bool) -> None:
        """Connects them for this moment, and gives the chain's output the last one's grid or pixels."""
        members = self._filters() or [template("CudaCastImageFilter")[itk.template(self)[1]].New()]
        image = type(self.GetInput()).New()
        image.Graft(self.GetInput())
        inputs = [each.GetInput() for each in members]
        try:
            for member in members:
                member.SetInput(image)
                image = member.GetOutput()
            if type(image) is not type(self.GetOutput()):
                raise RuntimeError("The chain's last filter must make the type of its output.")
            image.UpdateOutputInformation()
            if runs:
                image.SetRequestedRegionToLargestPossibleRegion()
                image.PropagateRequestedRegion()
                pipeline.update_inputs(members)
                filters.run_chain(self, members)
                self.GetOutput().Graft(image)
                image.ReleaseData()
            else:
                self.GetOutput().CopyInformation(image)
        finally:
            for member, earlier in zip(members, inputs, strict=True):
                member.SetInput(earlier)
            for chain in list(_chains.values()):
                if chain is self or self._holds(chain):
                    chain._seen_time = chain._time_of_members()

    def _describe_output(self) -> None:
        self._through_members(runs=False)

    def _generate(self) -> None:
        self._through_members(runs=True)


def _request_whole_input(chain: Any) -> None:
    chain.GetInput().SetRequestedRegionToLargestPossibleRegion()


def _request_whole_output(chain: Any, output: Any) -> None:
    output.SetRequestedRegionToLargestPossibleRegion()


_chains: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


def _follow_members() -> None:
    """ITK cannot see that a chain depends on its members, and on their masks."""
    for chain in list(_chains.values()):
        if chain._time_of_members() > chain._seen_time:
            chain.Modified()


pipeline.preparations.append(_follow_members)


@functools.cache
def template(name: str) -> Any:
    """The template of this name, such as CudaMedianImageFilter, for each scalar image that its parent has."""
    is_chain = name == "CudaChainImageFilter"
    parent = itk.PyImageFilter if is_chain else getattr(itk, name.removeprefix("Cuda"))
    watch_pipelines(sys.modules["itk.ITKCommonBasePython"])
    ours = type(parent)(f"itk::{name}")
    for arguments, kind in parent.items():
        if filters.takes(arguments[0]):
            members = {"parent_class": kind, "class_name": name, "__module__": "itk"}
            cuda = type(
                kind.__name__.replace("itk", "itkCuda", 1), (_ChainMethods if is_chain else _CudaMethods, kind), members
            )
            ours.__template__[arguments] = cuda
            itk.support.template_class.itkTemplateBase.__template_instantiations_object_to_name__[cuda] = (
                ours,
                arguments,
            )
    return ours


@functools.cache
def function(name: str, class_name: str) -> Any:
    """Such as `cuda_median_image_filter`, which also takes arrays."""

    def run(*args: Any, **kwargs: Any) -> Any:
        return template(class_name).New(*args, **kwargs).__internal_call__()

    run.__name__ = run.__qualname__ = name
    return itk.support.helpers.accept_array_like_xarray_torch(run)
