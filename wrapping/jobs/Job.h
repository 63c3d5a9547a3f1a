#ifndef cudafilters_Job_h
#define cudafilters_Job_h

#include "wrapping/catalog/Run.h"
#include "wrapping/jobs/MaskFile.h"
#include "wrapping/jobs/Messages.h"
#include "wrapping/jobs/Request.h"

#include <future>

namespace cudafilters::jobs
{
struct Totals
{
  RunReport       lastRun;
  Clock::duration time{};

  /** For --verify. */
  Clock::duration itkTime{};
  std::int64_t    differences = 0;

  /** Such as "threshold: 117", for each volume in turn. */
  std::vector<std::string> measures;

  /** About the files. */
  std::vector<std::string> warnings;
};

/** Such as "median ran on gpu (selection network) in 3.2 ms". */
std::string
DescribeRun(const Request & request, const Totals & totals);

/** Starts CUDA in the background, unless the request is for the CPU. */
std::future<void>
StartDevice(const Request & request);

/** A request, resolved for the volumes of one file. */
class Job
{
public:
  /** `header` needs no pixels. */
  Job(Request request, const ImageFile & header);

  const Recipe &
  GetRecipe() const
  {
    return m_Recipe;
  }

  /** Without pixels. */
  ImageFile
  DescribeOutput(const ImageFile & input) const;

  /** Those that it reads besides the input's. */
  std::vector<Path>
  OtherFiles() const;

  /** If `mayReplace`, the results of a series may overwrite the input's pixels. */
  ImageFile
  FilterVolumes(const ImageFile & input, bool mayReplace, const Progress & progress);

  /** Takes a part of a volume for a whole one. */
  AnyImage
  FilterVolume(const AnyImage & input, std::size_t volume, const Progress & progress);

  const Totals &
  GetTotals() const
  {
    return m_Totals;
  }

private:
  Request               m_Request;
  std::vector<MaskFile> m_Masks;
  Recipe                m_Recipe;
  Totals                m_Totals;
};
} // namespace cudafilters::jobs

#endif
