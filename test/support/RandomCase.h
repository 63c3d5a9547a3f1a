#ifndef cudafilters_test_RandomCase_h
#define cudafilters_test_RandomCase_h

#include "test/support/Test.h"

namespace cudafilters::test
{
/** A random image and random parameters for which ITK has one answer. */
struct RandomCase
{
  RandomCase(FilterName filter, Random & random);

  /** For a given image; recursive Gaussians need four pixels along each axis. */
  RandomCase(FilterName filter, AnyImage image, Random & random);

  AnyImage input;
  Call     call;

  /** The same, but with an algorithm that is right where ITK's own choice is not. */
  Call reference;
};

std::ostream &
operator<<(std::ostream & stream, const RandomCase & randomCase);

/** All that the table runs with an ITK class. */
const std::vector<FilterName> &
FilterNames();

/** The parameters of a suite with one test per filter. */
inline auto
AllFilters()
{
  return testing::ValuesIn(FilterNames());
}

inline std::string
NameOfTest(const testing::TestParamInfo<FilterName> & info)
{
  return std::string(info.param);
}
} // namespace cudafilters::test

#endif
