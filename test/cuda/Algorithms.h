#ifndef cudafilters_test_Algorithms_h
#define cudafilters_test_Algorithms_h

#include "test/support/Test.h"

/** For the tests that force each algorithm, at the edges of its range. They also serve compute-sanitizer. */
namespace cudafilters::test
{
/** One type of each width; the order filters treat the rest alike. */
inline std::vector<PixelType>
Widths()
{
  const std::array       all{ PixelType::UInt8,
                              PixelType::Int16,
                              PixelType::Float32,
                              IsBuilt(PixelType::Int64) ? PixelType::Int64 : PixelType::Float64 };
  std::vector<PixelType> types;
  std::copy_if(all.begin(), all.end(), std::back_inserter(types), IsBuilt);
  return types;
}

/** A size that spans blocks along every axis that the window does. */
inline AnyImage
ImageFor(PixelType type, const Extent & radius, Values values = Values::FullRange)
{
  return RandomImage({ type }, radius.z > 0 ? Extent{ 135, 19, 7 } : Extent{ 267, 75 }, values);
}

inline void
ExpectAlgorithm(const std::string &            algorithm,
                FilterName                     filter,
                const std::vector<Extent> &    radii,
                const std::vector<PixelType> & types = Widths())
{
  for (const PixelType type : types)
  {
    for (const Extent & radius : radii)
    {
      EXPECT_TRUE(EqualsItk({ WithRadius(filter, radius) }, ImageFor(type, radius), algorithm))
        << "radius " << radius.x << ',' << radius.y << ',' << radius.z;
    }
  }
}
} // namespace cudafilters::test

#endif
