"""Makes `import itk` bring the `itk.Cuda…` classes. Each Python that has the wheel runs this, so it imports nothing."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec


class _Finder:
    has_fired = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name != "itk" or self.has_fired:
            return None
        self.has_fired = True
        import importlib.util

        from cudafilters.accel import _itk_names

        _itk_names.offer()
        return importlib.util.find_spec(name)


sys.meta_path.insert(0, _Finder())
