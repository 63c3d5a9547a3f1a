#include "wrapping/jobs/Installation.h"

#include "cuda/runtime/System.h"
#include "itksys/DynamicLoader.hxx"
#include "wrapping/jobs/Viewer.h"

namespace cudafilters::jobs
{
namespace fs = std::filesystem;

fs::path
FindLibrary(const std::string & name, const std::string & complaint)
{
  const fs::path prefix = ProgramPath().parent_path().parent_path();
  for (const char * libraries : { CUDAFILTERS_LIBDIR, "lib" })
  {
    if (const fs::path path = prefix / libraries / name; fs::exists(path) && !fs::is_empty(path))
    {
      return path;
    }
  }
  throw std::runtime_error(complaint + ", which belongs in " + (prefix / "lib" / name).string());
}

const Viewer &
LoadViewer(const char * purpose)
{
  using Loader = itksys::DynamicLoader;
  const fs::path path = FindLibrary(std::string(Loader::LibPrefix()) + "CudaFiltersViewer" + Loader::LibExtension(),
                                    std::string(purpose) + " needs VTK, and this build lacks the viewer");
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
