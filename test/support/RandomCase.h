#ifndef cudafilters_test_RandomCase_h
#define cudafilters_test_RandomCase_h

#include "test/support/Test.h"

namespace cudafilters::test
{
/** A random image and random parameters for which ITK has one answer. */
struct RandomCase
{
  RandomCase(Filter filter, Random & random);

  /** For a given image; recursive Gaussians need four pixels along each axis. */
  RandomCase(Filter filter, AnyImage image, Random & random);

  AnyImage       input;
  FilterSettings settings;

  /** The same, but with an algorithm that is right where ITK's own choice is not. */
  FilterSettings reference;
};

std::ostream &
operator<<(std::ostream & stream, const RandomCase & randomCase);

/** The parameters of a suite with one test per filter. */
inline auto
AllFilters()
{
  std::vector<Filter> filters(FilterCount);
  std::generate(filters.begin(), filters.end(), [number = 0]() mutable { return static_cast<Filter>(number++); });
  return testing::ValuesIn(filters);
}

inline std::string
FilterName(const testing::TestParamInfo<Filter> & info)
{
  return NameOf(info.param);
}
} // namespace cudafilters::test

#endif
