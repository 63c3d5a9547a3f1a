#include "cuda/runtime/ResidentRun.h"

#include "cuda/runtime/Copy.h"
#include "cuda/runtime/Executor.h"
#include "cuda/runtime/Launch.cuh"
#include "cuda/runtime/Wavefront.h"

namespace cudafilters::internal
{
namespace
{
/** They travel as a kernel's parameters, of which CUDA takes 4 KiB. A captured graph keeps its own copy of those,
 * whereas it would replay a copy from memory that is long gone. */
struct Constants
{
  std::byte bytes[3840];
};

__global__ void
StoreConstants(Constants constants, int count, std::byte * target) // NOLINT(performance-unnecessary-value-param)
{
  for (int i = ThreadIndex(); i < count; i += ThreadCount())
  {
    target[i] = constants.bytes[i];
  }
}

View
ImageOf(const Plan & step, const void * data)
{
  return View::Interleaved(const_cast<void *>(data), step->format, step->domain);
}
} // namespace

ResidentRun::ResidentRun(const Plan & plan)
  : m_Stage(InOrder(plan->inputs.empty() ? Copy(plan) : plan), GetDeviceLimits())
{}

std::size_t
ResidentRun::ScratchBytes() const
{
  const auto   roomFor = [](const Plan & step) { return RoundUp(ImageOf(step, nullptr).Bytes(), Stage::Alignment); };
  const Plan & last = m_Stage.Steps().back();
  return m_Stage.Footprint(last->domain.Size()) - roomFor(m_Stage.Steps().front()) - roomFor(last);
}

void
ResidentRun::Prepare(std::byte * scratch, Stream stream) const
{
  const std::vector<std::byte> & tables = m_Stage.Tables();
  for (std::size_t begin = 0; begin < tables.size(); begin += sizeof(Constants))
  {
    const std::size_t count = std::min(sizeof(Constants), tables.size() - begin);
    Constants         constants{};
    std::memcpy(&constants, &tables[begin], count);
    Launch(StoreConstants, { 1, 256 }, stream, constants, static_cast<int>(count), scratch + begin);
  }
}

void
ResidentRun::Enqueue(const void * input, void * output, std::byte * scratch, Stream stream) const
{
  const std::pair ends{ ImageOf(m_Stage.Steps().front(), input), ImageOf(m_Stage.Steps().back(), output) };

  // With no transfer to overlap, bands are as thick as a launch may be.
  Tuning tuning = GlobalTuning();
  tuning.bandBytes = m_Stage.Footprint(ends.second.region.Size());
  Wavefront wavefront(m_Stage, ends.second.region, scratch, tuning, ends);
  while (!wavefront.IsComplete())
  {
    wavefront.Advance(ends.first.Bytes(), stream);
  }
}

std::string
ResidentRun::Algorithms() const
{
  std::string list;
  m_Stage.NoteAlgorithms(list);
  return list;
}
} // namespace cudafilters::internal
