#ifndef cudafilters_Job_h
#define cudafilters_Job_h

#include "wrapping/catalog/Run.h"
#include "wrapping/catalog/UserRecipe.h"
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

/** Shows a file's volumes, or slabs of them, until the visitor returns false. */
using VolumeParts = std::function<void(const std::function<bool(const AnyImage & part, std::size_t volume)> &)>;

VolumeParts
WholeVolumesOf(const ImageFile & file);

/** A request, resolved for the volumes of one file. */
class Job
{
public:
  /** `header` needs no pixels. See Provenance for `mayBecomeReal`. */
  Job(Request request, const ImageFile & header, bool mayBecomeReal = true);

  /** Before any filtering. Settles the defaults that depend on the pixels, which may change the result's type. */
  void
  Inspect(const VolumeParts & parts);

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
  /** Without `parts`, it takes integers for masks or for grey values. */
  void
  WriteRecipe(const VolumeParts & parts, bool guessesMask = false);

  Witness
  MakeWitness(const UserRecipe & recipe, const VolumeParts & parts);

  /** Returns their slots. `current` is the header of the call's first input. */
  Slots
  PlaceMasks(const Call & call, const ImageFile & current, Slot & lastMask, UserRecipe & recipe);

  Images
  InputsFor(const AnyImage & part, std::size_t volume);

  /** With the kernels read. */
  Request               m_Request;
  ImageFile             m_Input;
  bool                  m_MayBecomeReal;
  std::vector<MaskFile> m_Masks;

  /** By the names in key::Like. */
  std::map<std::string, ImageReader> m_References;

  Recipe    m_Recipe{ {} };
  ImageFile m_Output;
  Totals    m_Totals;
};
} // namespace cudafilters::jobs

#endif
