#include "itkCudaLog.h"

#include "cuda/runtime/System.h"

#include <fstream>
#include <iostream>
#include <sstream>

namespace cudafilters::internal
{
void
LogRun(const itk::ProcessObject & filter, const RunReport & report)
{
  // Each line is one write, so that the lines of several threads and processes stay whole.
  std::ostringstream line;
  line << filter.GetNameOfClass() << " ran on " << report << '\n';
  if (IsLogEnabled())
  {
    Print(std::cerr, "cudafilters: " + line.str());
  }
  if (const char * tally = std::getenv(TallyVariable))
  {
    std::ofstream(tally, std::ios::app) << line.str();
  }
}
} // namespace cudafilters::internal
