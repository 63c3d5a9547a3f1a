#ifndef cudafilters_Job_h
#define cudafilters_Job_h

#include "wrapping/catalog/Pipeline.h"
#include "wrapping/cli/Messages.h"
#include "wrapping/cli/Request.h"

#include <future>

namespace cudafilters::cli
{
/** Gets the share of the work that is done. Returning false aborts with itk::ProcessAborted. */
using Progress = std::function<bool(double)>;

struct Totals
{
  RunReport       lastRun;
  Clock::duration time{};

  /** For --verify. */
  Clock::duration itkTime{};
  std::int64_t    differences = 0;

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

  /** The part of each volume that the output covers. */
  const Region &
  OutputRegion() const
  {
    return m_OutputRegion;
  }

  /** Whether FilterVolume takes a slice rather than a volume. */
  bool
  TakesSlicesApart() const
  {
    return m_TakesSlicesApart;
  }

  /** As Pipeline::Reach. */
  Extent
  Reach() const;

  /** If nothing else shares the input's pixels, the results of a series replace them. */
  ImageFile
  FilterVolumes(ImageFile input, const Progress & progress);

  /** Takes a part of a volume for a whole one. */
  AnyImage
  FilterVolume(const AnyImage & input, const Progress & progress);

  const Totals &
  GetTotals() const
  {
    return m_Totals;
  }

private:
  Pipeline
  MakePipeline(const AnyImage & input) const;

  /** With z as an axis that counts volumes, if the slices are filtered apart. */
  ImageFile
  AsFiltered(ImageFile image) const;

  Request        m_Request;
  bool           m_TakesSlicesApart = false;
  AnyImage       m_Volume;
  FilterSettings m_Settings;
  Region         m_OutputRegion;
  Totals         m_Totals;
};
} // namespace cudafilters::cli

#endif
