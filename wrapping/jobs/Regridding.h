#ifndef cudafilters_Regridding_h
#define cudafilters_Regridding_h

#include "wrapping/catalog/Call.h"
#include "wrapping/files/ImageFile.h"

/** What a resampling does to the meaning of a file. */
namespace cudafilters::jobs
{
/** Gives a call the grid of its reference file, and the way from there to the input if their headers name one. */
void
UseReferenceGrid(catalog::Call & call, const files::ImageFile & reference, const files::ImageFile & input);

/** The header of the call's result, which lies on `grid`. `reference` may be null. Throws std::invalid_argument if
 * directions that go with the input would become untrue. */
files::ImageFile
Regridded(const catalog::Call &    call,
          const files::ImageFile * reference,
          const files::ImageFile & input,
          const internal::Grid &   grid);
} // namespace cudafilters::jobs

#endif
