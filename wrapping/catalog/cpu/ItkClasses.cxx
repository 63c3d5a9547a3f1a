#include "wrapping/catalog/cpu/ItkClasses.h"

#include "itksys/DynamicLoader.hxx"
#include "wrapping/catalog/LibraryFolder.h"

#include <atomic>

namespace cudafilters::catalog
{
namespace
{
using Loader = itksys::DynamicLoader;

ItkClasses
Load(PixelType type, int dimension)
{
  ItkClasses      classes;
  std::error_code noFolder;
  for (const auto & file : std::filesystem::directory_iterator(LibraryFolder() / "cudafilters-types", noFolder))
  {
    // A module is named like masks-uint8-int16-3d.so.
    const auto isNamed = [name = file.path().filename().string()](const std::string & part) {
      return name.find("-" + part) != std::string::npos;
    };
    if (isNamed(NameOf(type) + "-") && isNamed(std::to_string(dimension) + "d" + Loader::LibExtension()))
    {
      const Loader::LibraryHandle library = Loader::OpenLibrary(file.path().string());
      const Loader::SymbolPointer add =
        library != nullptr ? Loader::GetSymbolAddress(library, "CudaFiltersAddClasses") : nullptr;
      if (add == nullptr)
      {
        throw std::runtime_error("cannot load the filters for " + NameOf(type) + " pixels: " + Loader::LastError());
      }
      reinterpret_cast<decltype(&CudaFiltersAddClasses)>(add)(type, classes);
    }
  }
  return classes;
}
} // namespace

const ItkClasses &
ItkClassesFor(PixelType type, int dimension)
{
  // Loading a module twice does no harm, so no lock is held that a fork could inherit.
  static std::atomic<const ItkClasses *> loaded[AllPixelTypes.size()][2]{};

  std::atomic<const ItkClasses *> & slot = loaded[static_cast<int>(type)][dimension == 3 ? 1 : 0];
  if (slot == nullptr)
  {
    auto               classes = std::make_unique<const ItkClasses>(Load(type, dimension));
    const ItkClasses * none = nullptr;
    if (slot.compare_exchange_strong(none, classes.get()))
    {
      return *classes.release();
    }
  }
  return *slot;
}

const ItkClass &
ItkClassFor(const Filter & filter, PixelType type, int dimension)
{
  const ItkClasses & classes = ItkClassesFor(type, dimension);
  if (const auto found = classes.find(filter.name); found != classes.end())
  {
    return found->second;
  }
  throw std::invalid_argument(classes.empty() ? "this build leaves out " + NameOf(type) +
                                                  " pixels on the CPU; see CudaFilters_PIXEL_TYPES"
                                              : std::string(filter.command.empty() ? filter.name : filter.command) +
                                                  " takes no " + NameOf(type) + " pixels on the CPU");
}
} // namespace cudafilters::catalog
