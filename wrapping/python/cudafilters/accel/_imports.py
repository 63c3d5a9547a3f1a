"""Acts on a module once somebody else has imported it."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType


class _Watcher:
    def __init__(self, name: str, action: Callable[[ModuleType], None], prepare: Callable[[], None]) -> None:
        self._name, self._action, self._prepare = name, action, prepare

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != self._name:
            return None
        others = (each for each in sys.meta_path if not isinstance(each, _Watcher) and hasattr(each, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_and_act(module: ModuleType) -> None:
                if module.__name__ != name:  # A loader may serve other modules too.
                    execute(module)
                    return
                self._prepare()
                execute(module)
                self._action(module)

            spec.loader.exec_module = execute_and_act  # type: ignore[method-assign]
        return spec


def after_import(name: str, action: Callable[[ModuleType], None], prepare: Callable[[], None] = lambda: None) -> None:
    """Calls `action` now if the module is already imported, and after each later import or reload. Those begin with
    `prepare`."""
    sys.meta_path.insert(0, _Watcher(name, action, prepare))
    if name in sys.modules:
        action(sys.modules[name])
