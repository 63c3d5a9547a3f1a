#include "cuda/runtime/System.h"
#include "itksys/DynamicLoader.hxx"
#include "wrapping/catalog/TypedCatalog.h"

#include <atomic>

namespace cudafilters::catalog
{
namespace
{
using Loader = itksys::DynamicLoader;

/** By pixel type and dimension. Loading a module twice does no harm, so no lock is held that a fork could inherit. */
std::array<std::array<std::atomic<const TypedCatalog *>, 2>, AllPixelTypes.size()> loaded{};

/** Found when this library loads, since its path may be relative to a folder that the program leaves. */
const std::filesystem::path folder = absolute(LibraryPath(&loaded)).parent_path() / "cudafilters-types";

std::filesystem::path
ModulePath(PixelType type, int dimension)
{
  return folder / (ModuleNameOf(type, dimension) + Loader::LibExtension());
}

const TypedCatalog *
Load(PixelType type, int dimension)
{
  const std::filesystem::path path = ModulePath(type, dimension);
  if (!exists(path))
  {
    throw std::invalid_argument("this build leaves out " + NameOf(type) + " pixels; see CudaFilters_PIXEL_TYPES");
  }
  const Loader::LibraryHandle library = Loader::OpenLibrary(path.string());
  const Loader::SymbolPointer entry =
    library != nullptr ? Loader::GetSymbolAddress(library, "CudaFiltersTypedCatalog") : nullptr;
  if (entry == nullptr)
  {
    throw std::runtime_error("cannot load the filters for " + NameOf(type) + " pixels: " + Loader::LastError());
  }
  return reinterpret_cast<decltype(&CudaFiltersTypedCatalog)>(entry)();
}
} // namespace

std::string
ModuleNameOf(PixelType type, int dimension)
{
  return NameOf(type) + "-" + std::to_string(dimension) + "d";
}

bool
IsInCatalog(PixelType type)
{
  return exists(ModulePath(type, 2)) && exists(ModulePath(type, 3));
}

const TypedCatalog &
CatalogFor(PixelType type, int dimension)
{
  std::atomic<const TypedCatalog *> & catalog = loaded.at(static_cast<std::size_t>(type)).at(dimension - 2);
  if (catalog == nullptr)
  {
    catalog = Load(type, dimension);
  }
  return *catalog;
}
} // namespace cudafilters::catalog
