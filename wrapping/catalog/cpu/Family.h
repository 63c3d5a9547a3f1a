#ifndef cudafilters_Family_h
#define cudafilters_Family_h

#include "wrapping/catalog/cpu/TypedCall.h"

/** The entry point of a file in families/, for the CATALOG_PIXELS and the CATALOG_DIMENSION that it is compiled for. */
namespace cudafilters::catalog
{
namespace
{
/** Each family defines this. */
template <typename TImage>
void
AddFamily(ItkClasses & classes);

template <typename... TPixels>
void
AddFamilyFor(PixelType type, ItkClasses & classes)
{
  ((type == PixelTypeOf<TPixels>() ? AddFamily<itk::Image<TPixels, CATALOG_DIMENSION>>(classes) : void()), ...);
}
} // namespace
} // namespace cudafilters::catalog

void
CudaFiltersAddClasses(cudafilters::catalog::PixelType type, cudafilters::catalog::ItkClasses & classes)
{
  cudafilters::catalog::AddFamilyFor<CATALOG_PIXELS>(type, classes);
}

#endif
