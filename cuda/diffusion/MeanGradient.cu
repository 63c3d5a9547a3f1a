#include "cuda/diffusion/Diffusion.h"

#include "cuda/device/PerPixel.cuh"
#include "cuda/device/Stencil.cuh"
#include "cuda/exact/OrderedSum.cuh"
#include "cuda/pixel/Pointwise.h"

/** ITK adds the image's interior first, and then its faces. The sum over each of those boxes runs from slice to slice,
 * so it can be tiled. */
namespace cudafilters::internal
{
namespace
{
constexpr int PixelsPerRun = 4;

std::int64_t
RunsIn(const Extent & box)
{
  return Volume(DivideUp(box, { PixelsPerRun, 1, 1 }));
}

/** The squared derivatives in a box: pixel by pixel, and axis by axis. */
template <typename T>
struct GradientTerms
{
  Pixels       pixels; // Coordinates count from the box's first pixel.
  Int3         size;
  Differences  differences;
  std::int64_t runs;

  template <typename TAdd>
  __device__ void
  Visit(std::int64_t run, TAdd add) const
  {
    const int          runsPerRow = DivideUp(size.x, PixelsPerRun);
    const std::int64_t row = run / runsPerRow;
    const Int3         first = Convert<int>(Index{ run % runsPerRow * PixelsPerRun, row % size.y, row / size.y });

    const Stencil<T, PixelsPerRun> u(pixels, first);
#pragma unroll
    for (int x = 0; x < PixelsPerRun; ++x)
    {
#pragma unroll
      for (int axis = 0; axis < 3; ++axis)
      {
        const double difference = u(Int3{ x } + Along(axis)) - u(Int3{ x } - Along(axis));
        const bool   counts = first.x + x < size.x && axis < differences.dimension;
        add(counts ? Square(difference / 2 * differences.scales[axis]) : 0);
      }
    }
  }
};

struct Quotient
{
  const double * dividend;
  double         divisor;

  __device__ double
  operator()(const Int3 & /*at*/) const
  {
    return *dividend / divisor;
  }
};

/** An image of one line along the slowest axis, with the running sum after each slice of the box. The sum begins at the
 * scalar `start`. */
Plan
RunningSum(const Plan & input, const Region & box, const Differences & differences, const Plan & start)
{
  const int    axis = differences.dimension - 1;
  const Extent along = Along<std::int64_t>(axis);
  const Extent across = Extent{ 1, 1, 1 } - along;
  const Extent half = DivideUp(box.Size() - Extent{ 1, 1, 1 }, { 2, 2, 2 }) * across;

  Step step = StepAfter(input, half + StencilReach(differences.dimension));
  step.inputs.push_back(start);
  step.format.type = PixelType::Float64;
  step.domain = { box.begin * along, box.end * along + across };
  step.toInputs = GridMap{ Convert<double>(box.begin * across + half), {} };
  step.toInputs->axes[axis] = Along<double>(axis);
  step.findings.bytes = sizeof(double);

  const Extent slice = box.Size() * across + along;
  Launcher     launcher{ "ordered sum", 150 * static_cast<double>(Volume(slice)) };
  launcher.block = { 1, 1, 1 };
  launcher.scratchBytes = [=](const Extent & size) { return OrderedSumScratchBytes(RunsIn(slice * size)); };
  launcher.enqueue = [=](const Operands & operands) {
    Region part = box;
    part.begin[axis] = operands.output.region.begin[axis];
    part.end[axis] = operands.output.region.end[axis];
    auto * const       sum = static_cast<double *>(operands.findings);
    const auto * const before =
      part.begin == box.begin ? reinterpret_cast<const double *>(operands.otherInputs.front().data) : sum;
    VisitRealType(operands.input.format.type, [&](auto zero) {
      const GradientTerms<decltype(zero)> terms{ Pixels(operands.input, operands.input.CroppedTo(part)),
                                                 Convert<int>(part.Size()),
                                                 differences,
                                                 RunsIn(part.Size()) };
      EnqueueOrderedSum(operands.stream, terms, before, sum, operands.scratch);
    });
    LaunchPerPixel<1>(operands.output, operands.stream, Quotient{ sum, 1 });
  };
  return ToPlan(step, launcher);
}

/** A scalar: the line's last pixel, divided by `divisor`. */
Plan
LastPixelOver(const Plan & line, double divisor)
{
  const auto enqueue = [divisor](const Operands & operands) {
    const View & input = operands.input;
    const auto * last = reinterpret_cast<const double *>(input.AddressOf(input.region.end - Extent{ 1, 1, 1 }));
    LaunchPerPixel<1>(operands.output, operands.stream, Quotient{ last, divisor });
  };
  return ToPlan(ScalarStep({ line }, line->format), { "ordered sum", PerPixelCost, { 1, 1, 1 }, enqueue });
}

/** The boxes that ITK visits, in its order. Empty ones are left out. */
std::vector<Region>
InteriorAndFaces(Region interior, int dimension)
{
  std::vector<Region> boxes;
  for (int side = 0; side < 2 * dimension && !interior.IsEmpty(); ++side)
  {
    const int axis = side / 2;
    Region &  face = boxes.emplace_back(interior);
    side % 2 == 0 ? face.end[axis] = ++interior.begin[axis] : face.begin[axis] = --interior.end[axis];
  }
  boxes.insert(boxes.begin(), interior.IsEmpty() ? 0 : 1, interior);
  return boxes;
}
} // namespace

Plan
MeanSquaredGradient(const Plan & input, const Differences & differences)
{
  const auto                pixels = static_cast<double>(Volume(input->domain.Size()));
  const std::vector<Region> boxes = InteriorAndFaces(input->domain, differences.dimension);
  Plan                      sum = Constant(PixelType::Float64, {});
  for (const Region & box : boxes)
  {
    sum = LastPixelOver(RunningSum(input, box, differences, sum), &box == &boxes.back() ? pixels : 1);
  }
  return sum;
}
} // namespace cudafilters::internal
