#include "cuda/flood/Reconstruction.h"

#include "cuda/device/PerPixel.cuh"
#include "cuda/flood/RealReconstruction.cuh"
#include "cuda/labels/Neighbors.cuh"

namespace cudafilters::internal
{
namespace
{
/** The result of the search for an image's highest pixel. */
struct Highest
{
  Wide key;

  /** The index of the first zero. If zero is the highest value, ITK takes this one, with its sign. */
  Wide firstZero;
};

/** Writes the marker into the output. */
using Start = std::function<void(const Operands &, Highest *)>;

template <typename T>
void
CheckMarker(const Operands & operands, Morphology operation, int * failure)
{
  const auto * const marker = reinterpret_cast<const T *>(operands.output.data);
  const auto * const mask = reinterpret_cast<const T *>(operands.input.data);
  const bool         isDilation = operation == Morphology::Dilate;
  ForEachItem(operands.stream, { PixelCount(operands.output) }, [=] __device__(std::int64_t pixel) {
    const T       low = isDilation ? marker[pixel] : mask[pixel];
    const T       high = isDilation ? mask[pixel] : marker[pixel];
    const Failure cause = low <= high     ? NoFailure
                          : !(low > high) ? NotANumber
                          : isDilation    ? MarkerAboveMask
                                          : MarkerBelowMask;
    if (cause != NoFailure && cause > *failure)
    {
      atomicMax(failure, int{ cause });
    }
  });
}

/** The step's first input is the mask. */
Plan
ReconstructionStep(Step         step,
                   Morphology   operation,
                   int          dimension,
                   Connectivity connectivity,
                   bool         mayPassMask,
                   Start        start)
{
  const PixelType type = step.format.type;
  const bool      isReal = IsFloatingPoint(type);
  if (isReal)
  {
    CountPixels(step.domain);
  }
  step.findings = FailureFindings(mayPassMask || isReal);
  step.serialSeconds = 100e-9;

  using Memory = std::pair<Highest *, std::function<void(const Operands &)>>;
  const auto carve = [=, size = step.domain.Size()](Scratch & scratch) -> Memory {
    Highest * const highest = scratch.Take<Highest>(1);
    if (isReal)
    {
      return { highest, CarveRealReconstruction(scratch, size, type, operation, dimension, connectivity) };
    }
    const TileFlood tiles(scratch, size, type, operation, connectivity);
    return { highest, [tiles](const Operands & operands) { tiles.Enqueue(operands, ScanDirection::All); } };
  };
  const auto enqueue = [=, start = std::move(start)](const Operands & operands, const Memory & memory) {
    int * const failure = ClearFailure(operands);
    start(operands, memory.first);
    if (mayPassMask || isReal)
    {
      VisitPixelType(type, [&](auto zero) { CheckMarker<decltype(zero)>(operands, operation, failure); });
    }
    memory.second(operands);
  };
  return GlobalStep(std::move(step), isReal ? "queue in rounds" : "tiles in rounds", carve, enqueue);
}

template <typename T>
void
StartShifted(const Operands & operands, double shift)
{
  const auto * input = reinterpret_cast<const T *>(operands.input.data);
  MakePixels<T>(operands.stream, operands.output, [=] __device__(std::int64_t pixel) {
    return ClampPixel(
      static_cast<double>(input[pixel]) + shift, std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max());
  });
}

/** An image whose pixels within `inner` are replaced by `value`. */
template <typename TBits>
struct Framed
{
  Pixels        image;
  Pixels        inner;
  const TBits * value;

  __device__ TBits
  operator()(const Int3 & at) const
  {
    return inner.Has(at) ? *value : image.At<TBits>(at);
  }
};

void
StartFramed(const Operands & operands, const View & image, const Region & inner, const void * value)
{
  VisitPixelBits(image.format.type, [&](auto zero) {
    using T = decltype(zero);
    const View &    output = operands.output;
    const Framed<T> framed{ Pixels(image, output),
                            Pixels({ nullptr, {}, inner, {} }, output),
                            static_cast<const T *>(value) };
    LaunchPerPixel<4>(AsBits(output), operands.stream, framed);
  });
}

/** Leaves the highest pixel's bits in `highest->key`. As ITK's, it is at least the lowest finite number. */
template <typename T>
void
FindHighest(const Operands & operands, Highest * highest)
{
  const auto * const      input = reinterpret_cast<const T *>(operands.input.data);
  const T                 lowest = std::numeric_limits<T>::lowest();
  const KeyMap<BitsOf<T>> keys(PixelTypeOf<T>());
  FillItems(operands.stream, { 1 }, highest, { KeyRange::Between(lowest, lowest).upper, ~Wide{} });
  ForEachItem(operands.stream, { PixelCount(operands.input) }, [=] __device__(std::int64_t pixel) {
    if (const Wide key = KeyRange::Between(input[pixel], input[pixel]).upper; key > highest->key)
    {
      atomicMax(&highest->key, key);
    }
    if (input[pixel] == 0 && static_cast<Wide>(pixel) < highest->firstZero)
    {
      atomicMin(&highest->firstZero, static_cast<Wide>(pixel));
    }
  });
  ForEachItem(operands.stream, { 1 }, [=] __device__(std::int64_t) {
    const BitsOf<T> bits = keys.Decode(static_cast<BitsOf<T>>(highest->key));
    highest->key = bits != 0 ? bits : reinterpret_cast<const BitsOf<T> *>(input)[highest->firstZero];
  });
}
} // namespace

const char *
DescribeMarkerBeyondMask(Morphology operation)
{
  return operation == Morphology::Dilate ? "the marker lies above its mask; for a dilation it must nowhere be higher"
                                         : "the marker lies below its mask; for an erosion it must nowhere be lower";
}

Plan
Reconstruct(const Plan & marker, const Plan & mask, Morphology operation, int dimension, Connectivity connectivity)
{
  Step step = StepAfter(mask);
  step.inputs.push_back(marker);
  return ReconstructionStep(
    step, operation, dimension, connectivity, true, [](const Operands & operands, Highest * unread) {
      const Index & corner = operands.output.region.begin;
      StartFramed(operands, operands.otherInputs.front(), { corner, corner }, unread);
    });
}

Plan
ReconstructShifted(const Plan & input, double shift, Morphology operation, int dimension, Connectivity connectivity)
{
  const bool mayPass = (operation == Morphology::Dilate ? shift > 0 : shift < 0) || SizeOf(input->format.type) == 8;
  return ReconstructionStep(
    StepAfter(input), operation, dimension, connectivity, mayPass, [shift](const Operands & operands, Highest *) {
      VisitPixelType(operands.input.format.type, [&](auto zero) { StartShifted<decltype(zero)>(operands, shift); });
    });
}

Plan
FillBasins(const Plan & input, int dimension, Connectivity connectivity)
{
  const Region    inner = input->domain.Padded({ -1, dimension > 1 ? -1 : 0, dimension > 2 ? -1 : 0 });
  const PixelType type = input->format.type;
  const auto      start = [=](const Operands & operands, Highest * highest) {
    if (IsFloatingPoint(type))
    {
      (type == PixelType::Float32 ? FindHighest<float> : FindHighest<double>)(operands, highest);
    }
    else // Any value will do that is at least as high as every pixel.
    {
      FillItems(operands.stream, { 1 }, highest, { NeutralValue(Morphology::Erode, type).bits, 0 });
    }
    StartFramed(operands, operands.input, inner, &highest->key);
  };
  return ReconstructionStep(StepAfter(input), Morphology::Erode, dimension, connectivity, false, start);
}

Plan
ReconstructFromUnchanged(const Plan & marker,
                         const Plan & mask,
                         Morphology   operation,
                         int          dimension,
                         Connectivity connectivity)
{
  const Plan isUnchanged =
    Combine(Operation::Equal, marker, Reconstruct(marker, mask, operation, dimension, connectivity));
  return Reconstruct(
    Mask(mask, isUnchanged, {}, NeutralValue(operation, mask->format.type)), mask, operation, dimension, connectivity);
}
} // namespace cudafilters::internal
