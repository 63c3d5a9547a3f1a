#ifndef cudafilters_benchmark_Workload_h
#define cudafilters_benchmark_Workload_h

#include "test/support/Pipeline.h"

namespace cudafilters::benchmark
{
using namespace test; // NOLINT(google-build-using-namespace)

/** Filters and their image, from a name such as "3d-dilate-ball7-i16". Documentation/Performance.md has the grammar. */
struct Workload
{
  /** `source`, unless empty, names an image file to repeat instead of the synthetic pattern. */
  Workload(const std::string & name, const std::string & source);

  Steps    steps;
  AnyImage input;
};

std::vector<std::string>
WorkloadsOfRecord();
} // namespace cudafilters::benchmark

#endif
