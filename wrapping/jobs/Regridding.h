#ifndef cudafilters_Regridding_h
#define cudafilters_Regridding_h

#include "wrapping/catalog/Call.h"
#include "wrapping/files/ImageFile.h"
#include "wrapping/files/TransformFile.h"

/** How resampling changes a file's header: its coordinate systems, and the directions that go with its pixels. */
namespace cudafilters::jobs
{
/** Sets a call's output grid to that of its reference file. If the two headers imply a transform, it sets that too. */
void
UseReferenceGrid(catalog::Call & call, const files::ImageFile & reference, const files::ImageFile & input);

/** The header of the call's result, which lies on `grid`. `reference` may be null. Throws std::invalid_argument if
 * directions that go with the input would become untrue. */
files::ImageFile
Regridded(const catalog::Call &    call,
          const files::ImageFile * reference,
          const files::ImageFile & input,
          const internal::Grid &   grid);

/** Those that key::Transform names, if the call has that. */
std::vector<files::TransformFile>
TransformFilesOf(const catalog::Call & call);

/** Puts them into the call, in the input's unit. */
void
ReadTransforms(catalog::Call & call, const files::ImageFile & input);
} // namespace cudafilters::jobs

#endif
