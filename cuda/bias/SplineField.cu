#include "cuda/bias/Lattice.cuh"
#include "cuda/exact/Libm.cuh"

namespace cudafilters::internal
{
namespace
{
/** `libm` is null for the spline itself. */
void
EnqueueSplineField(const Operands & operands, const Lattice & lattice, const Index & first, const Libm * libm)
{
  const Pixels output(operands.output);
  const Int3   offset = Convert<int>(operands.output.region.begin - first);
  const auto * values = reinterpret_cast<const float *>(operands.input.data);
  ForEachPixel(operands.stream, operands.output.region.Size(), [=] __device__(const Int3 & at) {
    const float value = lattice.ValueAt(at + offset, values);
    output.At<float>(at) = libm != nullptr ? libm->ExpOfFloat(value) : value;
  });
}
} // namespace

Plan
SplineField(const Plan & lattice, const Grid & grid, const SplineAxes & axes, bool exponentiates)
{
  Step step{ { lattice }, { PixelType::Float32 }, grid.region, grid.spacing };
  step.placement = grid.placement;
  step.wholeInputs = 1;
  step.serialSeconds = 4e-9;

  Launcher          launcher{ "spline of a lattice", 400 };
  const std::size_t spans = AppendToTable(launcher, axes.spans);
  const std::size_t libm = exponentiates ? AppendToTable(launcher, std::vector{ Libm::OfHost() }) : 0;
  launcher.enqueue = [=, shape = SplineAxes{ axes.controls, axes.taps }](const Operands & operands) {
    EnqueueSplineField(operands,
                       Lattice(shape, InTable<SplineSpan>(operands, spans), grid.region.Size()),
                       grid.region.begin,
                       exponentiates ? InTable<Libm>(operands, libm) : nullptr);
  };
  return ToPlan(step, launcher);
}
} // namespace cudafilters::internal
