# The manual as a site. ./run Documentation/check builds it.
site_name: ITKCudaFilters
docs_dir: Documentation
site_dir: build/site
use_directory_urls: false
hooks: [Documentation/tools/site_hooks.py]
exclude_docs: |
  /check
  /tools/

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections, search.highlight]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: { permalink: true }

# A strict build fails on any warning.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Start:
      - Overview: index.md
      - Tasks.md
      - Filters.md
      - Troubleshooting.md
  - Ways to use it:
      - Command.md
      - Zarr.md
      - Python.md
      - ExistingPrograms.md
      - Scipy.md
      - Classes.md
      - Viewer.md
      - VTK.md
      - Slicer.md
  - Reference:
      - Reference.md
      - FromSimpleITK.md
      - Files.md
      - Devices.md
      - Differences.md
      - Performance.md
      - CHANGELOG.md
  - For contributors:
      - Building.md
      - Testing.md
      - Internals.md
      - Algorithms.md
      - AddingAFilter.md
      - EditingTheManual.md
