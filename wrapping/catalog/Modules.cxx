#include "cuda/runtime/Device.h"
#include "cuda/runtime/System.h"
#include "itksys/DynamicLoader.hxx"
#include "wrapping/catalog/TypedCatalog.h"

#include <atomic>

namespace cudafilters::catalog
{
namespace
{
using Loader = itksys::DynamicLoader;

/** Loading a module twice does no harm, so no lock is held that a fork could inherit. */
std::atomic<const TypedCatalog *> loaded[AllFamilies.size()][AllPixelTypes.size()][2]{};

/** Found when this library loads, since its path may be relative to a folder that the program leaves. */
const std::filesystem::path folder = absolute(LibraryPath(&loaded)).parent_path() / "cudafilters-types";

std::filesystem::path
ModulePath(Family family, PixelType type, int dimension)
{
  return folder / (ModuleNameOf(family, type, dimension) + Loader::LibExtension());
}

const TypedCatalog *
Load(Family family, PixelType type, int dimension)
{
  const std::filesystem::path path = ModulePath(family, type, dimension);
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
ModuleNameOf(Family family, PixelType type, int dimension)
{
  constexpr std::array<const char *, AllFamilies.size()> names{ "ranks-", "neighborhoods-", "masks-", "grey-" };
  return names.at(static_cast<std::size_t>(family)) + NameOf(type) + "-" + std::to_string(dimension) + "d";
}

bool
IsInCatalog(PixelType type)
{
  return std::all_of(AllFamilies.begin(), AllFamilies.end(), [type](Family family) {
    return exists(ModulePath(family, type, 2)) && exists(ModulePath(family, type, 3));
  });
}

void
KeepCudaOutOfThisProcess()
{
  UseCardProcess(folder.parent_path() / "cudafilters-card");
}

const TypedCatalog &
CatalogFor(Family family, PixelType type, int dimension)
{
  std::atomic<const TypedCatalog *> & catalog =
    loaded[static_cast<int>(family)][static_cast<int>(type)][dimension == 3 ? 1 : 0];
  if (catalog == nullptr)
  {
    catalog = Load(family, type, dimension);
  }
  return *catalog;
}
} // namespace cudafilters::catalog
