#include "wrapping/catalog/LibraryFolder.h"

#include "cuda/runtime/Device.h"
#include "cuda/runtime/System.h"

namespace cudafilters::catalog
{
namespace
{
/** Found when this library loads, since its path may be relative to a folder that the program leaves. */
const std::filesystem::path libraryFolder = absolute(internal::LibraryPath(&libraryFolder)).parent_path();
} // namespace

const std::filesystem::path &
LibraryFolder()
{
  return libraryFolder;
}

void
KeepCudaOutOfThisProcess()
{
  internal::UseCardProcess(libraryFolder / "cudafilters-card");
}
} // namespace cudafilters::catalog
