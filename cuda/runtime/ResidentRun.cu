#include "cuda/runtime/ResidentRun.h"

#include "cuda/runtime/Check.cuh"
#include "cuda/runtime/Copy.h"
#include "cuda/runtime/Executor.h"
#include "cuda/runtime/Wavefront.h"

namespace cudafilters::internal
{
namespace
{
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
  if (const std::vector<std::byte> & tables = m_Stage.Tables(); !tables.empty())
  {
    Check(cudaMemcpyAsync(scratch, tables.data(), tables.size(), cudaMemcpyHostToDevice, stream), "copy constants");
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
