"""MkDocs hooks that add the README, the changelog and the Python reference to the site."""

import dataclasses
import inspect
import logging
import re
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

import cudafilters
from cudafilters import accel, segment_editor

ROOT = Path(__file__).resolve().parents[2]
MANUAL = ROOT / "Documentation"

# The files outside the manual's folder that belong to the site, and their names there.
OUTSIDE = {ROOT / "README.md": "index.md", ROOT / "CHANGELOG.md": "CHANGELOG.md", ROOT / "LICENSE": "LICENSE.txt"}

# A code span matches first, so that a link inside one is left alone.
LINK = re.compile(r"`[^`]*`|\[(?P<text>[^\]]*)\]\((?P<target>[^):#]+)(?P<anchor>#[^)]*)?\)")
PARAMETER = re.compile(r"^(\w+): ", re.MULTILINE)

log = logging.getLogger("mkdocs.site_hooks")


def on_files(files: Files, config: MkDocsConfig) -> Files:
    for path, name in OUTSIDE.items():
        files.append(File.generated(config, name, abs_src_path=str(path)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: Any) -> str:
    if page.file.src_uri == "Reference.md":
        markdown = markdown[: markdown.index("<!--")] + python_reference()
    source = Path(page.file.abs_src_path).resolve()
    return LINK.sub(lambda link: link_within_site(link, source), markdown)


def link_within_site(link: re.Match[str], source: Path) -> str:
    """Pages link to paths in the repository. A link to a file that the site lacks is checked, and becomes text."""
    if not link["target"]:
        return link[0]
    path = (source.parent / link["target"]).resolve()
    if not path.exists():
        log.warning("%s links to %s, which does not exist", source.name, link["target"])
    elif path in OUTSIDE or path.is_relative_to(MANUAL):
        return f"[{link['text']}]({OUTSIDE.get(path) or path.relative_to(MANUAL)}{link['anchor'] or ''})"
    return link["text"]


def signature_of(name: str, function: Any) -> str:
    """Leaves out the annotations, which are longer than all the rest."""
    parameters = [each.replace(annotation=each.empty) for each in inspect.signature(function).parameters.values()]
    words = str(inspect.Signature(parameters))[1:-1]
    if len(name) + len(words) > 80:
        words = "\n    " + re.sub(r"(.{60,}?,) ", r"\1\n    ", words) + "\n"
    return f"```python\n{name}({words})\n```"


def describe(name: str, thing: Any) -> str:
    parts = [f"### `{name.removeprefix('cudafilters.')}`"]
    if inspect.isfunction(thing) or dataclasses.is_dataclass(thing):
        parts.append(signature_of(name, thing))
    parts.append(PARAMETER.sub(r"- `\1`: ", inspect.getdoc(thing) or ""))
    return "\n\n".join(parts)


def python_reference() -> str:
    # __all__ leaves out abs and open, so that `import *` does not hide Python's own.
    public = {name: getattr(cudafilters, name) for name in sorted({*cudafilters.__all__, "abs", "open"})}
    sections: dict[str, list[str]] = {"Filters": [], "Other functions": [], "Classes": []}
    manual = (MANUAL / "Filters.md").read_text("utf-8")
    for name, thing in public.items():
        text, command = describe(f"cudafilters.{name}", thing), name.rstrip("_").replace("_", "-")
        if f"\n### {command}\n" in manual:
            more = f"It also takes [the options of every filter](#options). See [the example](Filters.md#{command})."
            sections["Filters"].append(f"{text}\n\n{more}")
        else:
            sections["Classes" if inspect.isclass(thing) else "Other functions"].append(text)
    for module, names in {accel: ["install"], segment_editor: ["enable", "disable", "is_enabled"]}.items():
        sections["Other functions"] += [describe(f"{module.__name__}.{name}", getattr(module, name)) for name in names]
    return "\n\n".join(f"## {title}\n\n" + "\n\n".join(texts) for title, texts in sections.items())
