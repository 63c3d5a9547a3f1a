#ifndef cudafilters_Plan_h
#define cudafilters_Plan_h

#include "cuda/runtime/Device.h"
#include "cuda/runtime/View.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

struct CUstream_st;

namespace cudafilters::internal
{
using Stream = CUstream_st *;

/** What one launch works on. Inputs are cropped to the step's reach, so a pixel that lies within
 * reach but outside an input lies beyond the image's border. */
struct Operands
{
  View         input;
  View         secondInput;
  View         output;
  const void * table = nullptr;
  void *       scratch = nullptr;
  Stream       stream = nullptr;
  int          phase = 0;

  Operands
  Transposed(int a, int b) const
  {
    return {
      input.Transposed(a, b), secondInput.Transposed(a, b), output.Transposed(a, b), table, scratch, stream, phase
    };
  }
};

/** The algorithm chosen for a step. */
struct Launcher
{
  std::string algorithm;

  /** Roughly the instructions per output pixel and phase; keeps single launches short. */
  double cost = 0;

  /** Bands are multiples of this size, so that they waste no part of a block. */
  Extent granule{ 1, 1, 1 };

  /** Enqueues on the operands' stream and never synchronizes. */
  std::function<void(const Operands &)> enqueue{};

  /** Constants that the executor puts on the device as Operands::table. */
  std::vector<std::byte> table{};

  /** Optional. Must not shrink as the output grows. */
  std::function<std::size_t(const Extent & outputSize)> scratchBytes{};

  /** Otherwise the executor calls `enqueue` once per channel. */
  bool mixesChannels = false;

  /** About the output that one multiprocessor works on at a time. Launches are not cut finer. */
  Extent block{ 128, 16, 1 };

  /** A step may do its work on one output in several launches, which keep their state there or in the scratch. */
  int phases = 1;

  template <typename T>
  void
  SetTable(const std::vector<T> & entries)
  {
    const auto * bytes = reinterpret_cast<const std::byte *>(entries.data());
    table.assign(bytes, bytes + entries.size() * sizeof(T));
  }
};

/** The reach of a step that reads every pixel along an axis. */
constexpr std::int64_t WholeLine = std::int64_t{ 1 } << 40;

struct Step;

/** A recipe for an image: its last step, which leads back through the others to the source. */
using Plan = std::shared_ptr<const Step>;

struct Step
{
  /** One or two; none for the source. */
  std::vector<Plan> inputs;

  /** The image that this step makes. Borders apply at the edge of its domain. */
  Format  format;
  Region  domain;
  Spacing spacing;

  /** How far from an output pixel the step reads. */
  Extent reach{};

  /** Chooses the algorithm. Called only once the step is sure to run on a device. */
  std::function<Launcher(const DeviceLimits &)> prepare{};
};

Plan
Source(Format format, const Region & domain, const Spacing & spacing);

/** A step that reads `input` within `reach` and makes an image like it, for the caller to complete. */
Step
StepAfter(const Plan & input, const Extent & reach = {});

Plan
ToPlan(Step step);

/** The steps of a plan, each after its inputs: the source first, `plan` last. */
std::vector<Plan>
InOrder(const Plan & plan);

std::size_t
PositionOf(const Plan & step, const std::vector<Plan> & steps);

/** For each of the ordered `steps`, the part of its image needed for `output` of the last one. */
std::vector<Region>
NeededRegions(const std::vector<Plan> & steps, const Region & output);

/** A rough guess at the time that ITK takes on one core, to judge whether starting CUDA pays. */
double
EstimateCpuSeconds(const Plan & plan, const Region & output);
} // namespace cudafilters::internal

#endif
