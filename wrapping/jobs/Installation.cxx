#include "wrapping/jobs/Installation.h"

#include "cuda/runtime/System.h"
#include "itksys/DynamicLoader.hxx"
#include "wrapping/jobs/Viewer.h"

namespace cudafilters::jobs
{
namespace fs = std::filesystem;

namespace
{
fs::path
Prefix()
{
  return ProgramPath().parent_path().parent_path();
}

fs::path
FirstThatExists(std::initializer_list<fs::path> places, const fs::path & name)
{
  for (const fs::path & place : places)
  {
    if (const fs::path path = place / name; fs::exists(path) && !fs::is_empty(path))
    {
      return path;
    }
  }
  return {};
}
} // namespace

fs::path
FindLibrary(const std::string & name)
{
  return FirstThatExists({ Prefix() / CUDAFILTERS_LIBDIR, Prefix() / "lib" }, name);
}

fs::path
FindInPythonPackage(const fs::path & name)
{
  // A wheel, a build tree, or an installation.
  return FirstThatExists(
    { Prefix(), Prefix() / "python" / "cudafilters", Prefix() / CUDAFILTERS_PYTHONDIR / "cudafilters" }, name);
}

fs::path
FindPython()
{
  if (const char * named = std::getenv("CUDAFILTERS_PYTHON"); named != nullptr && *named != 0)
  {
    return named;
  }
  const fs::path beside = FirstThatExists({ Prefix() / "bin" }, "python3");
  return beside.empty() ? "python3" : beside;
}

const Viewer &
LoadViewer(const char * purpose)
{
  using Loader = itksys::DynamicLoader;
  const std::string name = std::string(Loader::LibPrefix()) + "CudaFiltersViewer" + Loader::LibExtension();
  const fs::path    path = FindLibrary(name);
  if (path.empty())
  {
    throw std::runtime_error(std::string(purpose) + " needs VTK, and this build lacks the viewer, which belongs in " +
                             (Prefix() / "lib" / name).string());
  }
  const Loader::LibraryHandle library = Loader::OpenLibrary(path.string());
  const Loader::SymbolPointer entry =
    library != nullptr ? Loader::GetSymbolAddress(library, "CudaFiltersViewer") : nullptr;
  if (entry == nullptr)
  {
    throw std::runtime_error(std::string(purpose) + ": cannot load the viewer: " + Loader::LastError());
  }
  return *reinterpret_cast<decltype(&CudaFiltersViewer)>(entry)();
}
} // namespace cudafilters::jobs
