#ifndef cudafilters_Copy_h
#define cudafilters_Copy_h

#include "cuda/plan/Plan.h"

/** Steps that move pixels without combining them. */
namespace cudafilters::internal
{
Plan
Copy(const Plan & input);

/** ITK's cast: truncating and wrapping. Adds no step if the type is already right. */
Plan
Cast(const Plan & input, PixelType type);

/** The same pixels, with the image's border moved in to `domain`. */
Plan
Crop(const Plan & input, const Region & domain);

/** The same pixels on another grid, whose axis i is the input's axis `order[i]`. */
Plan
PermuteAxes(const Plan & input, const Int3 & order, const Grid & grid);

/** What lies beyond the edge of an image. */
struct Border
{
  enum class Kind : std::uint8_t
  {
    Clamp,
    Constant,
    Periodic
  };

  Kind       kind = Kind::Clamp;
  PixelValue constant{};
};

/** Enlarges the domain by `radius` on every side. */
Plan
Pad(const Plan & input, const Extent & radius, const Border & border);
} // namespace cudafilters::internal

#endif
