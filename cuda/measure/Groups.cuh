#ifndef cudafilters_Groups_cuh
#define cudafilters_Groups_cuh

#include "cuda/device/Radix.cuh"
#include "cuda/exact/Libm.cuh"
#include "cuda/labels/Bits.cuh"
#include "cuda/labels/MaurerLine.cuh"
#include "cuda/measure/LabelSession.h"

/** A session sorts the runs of a label map by label, and from those lists the pixels. So each label's pixels lie
 * together, in the order in which ITK visits them. */
namespace cudafilters::internal
{
/** Pixels whose values and order matter too. */
struct FlatPixels : LabelPixels
{
  using LabelPixels::LabelPixels;

  __device__ double
  ValueAt(std::int64_t pixel) const
  {
    return VisitPixelType(
      type, [&](auto zero) { return static_cast<double>(reinterpret_cast<const decltype(zero) *>(data)[pixel]); });
  }

  /** Keys are in the order of the values, and the two zeros have the same. */
  __host__ __device__ Wide
  KeyOf(Wide bits) const
  {
    return VisitPixelBits(type, [&](auto zero) {
      const auto own = static_cast<decltype(zero)>(bits);
      const bool isZero = IsFloatingPoint(type) && static_cast<decltype(zero)>(own << 1) == 0;
      return Wide{ KeyMap<decltype(zero)>(type).Encode(isZero ? zero : own) };
    });
  }

  __device__ Wide
  KeyAt(std::int64_t pixel) const
  {
    return KeyOf((*this)[pixel]);
  }
};

/** Some groups that follow each other. */
struct Batch
{
  unsigned int first;
  unsigned int count;
};

/** The sorted lists, as kernels see them. The arrays of what comes before an entry have one more, for the total. */
struct Groups
{
  /** Without data if all pixels form one group. `pixels` is then null too. */
  FlatPixels labels;
  Unraveler  unravel;
  Int3       size;

  unsigned int * runs = nullptr;
  unsigned int * pixelsBeforeRun = nullptr;
  unsigned int * runsBeforeGroup = nullptr;
  unsigned int * pixelsBeforeGroup = nullptr;
  unsigned int * pixels = nullptr;

  __device__ unsigned int
  PixelAt(unsigned int position) const
  {
    return pixels != nullptr ? pixels[position] : position;
  }

  __device__ int
  LengthOf(unsigned int run) const
  {
    return static_cast<int>(pixelsBeforeRun[run + 1] - pixelsBeforeRun[run]);
  }

  /** This and the next count from the batch's first group. */
  __device__ unsigned int
  GroupOfRun(const Batch & batch, unsigned int run) const
  {
    return FindOwner(batch.count, run, [&](unsigned int group) { return runsBeforeGroup[batch.first + group]; });
  }

  __device__ unsigned int
  GroupAt(const Batch & batch, unsigned int position) const
  {
    return FindOwner(batch.count, position, [&](unsigned int group) { return pixelsBeforeGroup[batch.first + group]; });
  }
};

struct LabelMemory
{
  /** For the answers of one batch. */
  std::size_t batchBytes;
  std::byte * batch;

  Libm *         libm;
  RankedMask     marks;
  unsigned int * pixelsBeforeGroup;
  unsigned int * pixelsBeforePiece;

  BitMask        runStarts;
  RadixMemory    radix;
  unsigned int * runs;
  unsigned int * spare;
  unsigned int * pixelsBeforeRun;
  unsigned int * runsBeforeGroup;

  double *       distances;
  Site<double> * sites;

  LabelMemory(Scratch & scratch, std::int64_t pixels, Questions questions);
};

struct LabelSessionState
{
  const Operands & operands;
  LabelMemory      memory;
  Groups           groups;

  /** The host's copy. */
  std::vector<LabelGroup>    list{};
  std::vector<std::uint32_t> pixelsBeforeGroup{};

  const View &
  Input(std::size_t position) const
  {
    return position == 0 ? operands.input : operands.otherInputs.at(position - 1);
  }

  /** The groups with their list of pixels, which is made when it is first needed. */
  const Groups &
  WithPixels();

  /** Collects `count` answers. `enqueue(batch, answers)` has to make those of one batch on the device. */
  template <typename TAnswer, typename TEnqueue>
  std::vector<TAnswer>
  InBatches(std::size_t count, TEnqueue enqueue) const
  {
    auto * const         onDevice = reinterpret_cast<TAnswer *>(memory.batch);
    const std::size_t    most = memory.batchBytes / sizeof(TAnswer);
    std::vector<TAnswer> answers(count);
    for (std::size_t first = 0; first < count; first += most)
    {
      const Batch batch{ static_cast<unsigned int>(first), static_cast<unsigned int>(std::min(most, count - first)) };
      enqueue(batch, onDevice);
      CopyToHostAndWait(&answers[first], onDevice, batch.count * sizeof(TAnswer), operands.stream);
      Report(operands);
    }
    return answers;
  }

  /** The first of a batch's runs, and their number. */
  std::pair<unsigned int, std::int64_t>
  RunsOf(const Batch & batch) const
  {
    const LabelGroup & last = list[batch.first + batch.count - 1];
    return { list[batch.first].firstRun, last.firstRun + last.runs - list[batch.first].firstRun };
  }

  /** The same for the positions of its pixels. */
  std::pair<unsigned int, std::int64_t>
  PositionsOf(const Batch & batch) const
  {
    return { pixelsBeforeGroup[batch.first],
             pixelsBeforeGroup[batch.first + batch.count] - pixelsBeforeGroup[batch.first] };
  }
};

/** Totals for TallyItems, whose keys count an array's entries from 1. */
template <typename TWord>
struct ArrayTotals
{
  TWord * totals;

  __device__ void
  Add(TWord key, TWord amount) const
  {
    atomicAdd(&totals[key - 1], amount);
  }
};

} // namespace cudafilters::internal

#endif
