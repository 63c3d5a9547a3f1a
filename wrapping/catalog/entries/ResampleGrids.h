#ifndef cudafilters_entries_ResampleGrids_h
#define cudafilters_entries_ResampleGrids_h

#include "cuda/resample/Resample.h"
#include "wrapping/catalog/Filter.h"

/** Where the output of a resampling lies. */
namespace cudafilters::catalog::entry
{
/** Of a resolved call. It sets the widths of the Gaussians. */
constexpr Key<Spacing> InputSpacing{ "input-spacing" };

/** What key::Interpolation stands for, with SimpleITK's widths. */
Interpolator
InterpolatorOf(const Call & call);

/** Puts the output's grid into key::Like, and checks key::Affine and key::Transform. */
void
ResolveOutputGrid(Call & call, const AnyImage & image, const Recipe & recipe);

/** The transform from the output's points to the input's. */
itk::TransformBase::Pointer
TransformOf(const Call & call, int dimension);

enum class Overlap : std::uint8_t
{
  None,
  Some,
  All
};

/** How many of the output's pixels lie within the input. The call's grid is resolved, here and in the next. */
Overlap
OverlapOf(const Call & call, const AnyImage & image);

/** For a new spacing alone: the output's pixels that lie safely within the input. */
Region
CoveredPart(const Call & call, const AnyImage & image);
} // namespace cudafilters::catalog::entry

#endif
