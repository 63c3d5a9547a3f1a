#ifndef itkCudaRunReport_h
#define itkCudaRunReport_h

#include <iosfwd>
#include <string>

namespace cudafilters
{
/** Where a filter last ran. */
struct RunReport
{
  bool ranOnGpu = false;

  /** For people, and free to change: the algorithms on the GPU, or the reason for the CPU. */
  std::string detail = "not run yet";

  std::size_t tiles = 0;
  std::size_t uploadedBytes = 0;
  std::size_t downloadedBytes = 0;
};

/** Writes "gpu (detail)" or "cpu (detail)". */
std::ostream &
operator<<(std::ostream & stream, const RunReport & report);
} // namespace cudafilters

#endif
