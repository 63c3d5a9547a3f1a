#include "cuda/pixel/Copy.h"

#include "cuda/device/PerPixel.cuh"

namespace cudafilters::internal
{
namespace
{
template <typename T>
struct Read
{
  Pixels input;

  __device__ T
  operator()(const Int3 & at) const
  {
    return input.At<T>(at);
  }
};

template <typename TBits>
struct ReadBeyondBorder
{
  Pixels       input;
  Border::Kind kind;
  TBits        constant;

  __device__ TBits
  operator()(const Int3 & at) const
  {
    if (input.Has(at))
    {
      return input.At<TBits>(at);
    }
    if (kind == Border::Kind::Clamp || kind == Border::Kind::Constant)
    {
      return kind == Border::Kind::Clamp ? input.At<TBits>(input.Clamp(at)) : constant;
    }
    const Int3 offset = at - input.begin;
    const Int3 size = input.end - input.begin;
    return input.At<TBits>(input.begin + Int3{ PlaceWithin(kind, offset.x, size.x),
                                               PlaceWithin(kind, offset.y, size.y),
                                               PlaceWithin(kind, offset.z, size.z) });
  }
};

void
EnqueueCast(const Operands & operands)
{
  VisitPixelType(operands.input.format.type, [&](auto zero) {
    LaunchPerPixel(operands.output, operands.stream, Read<decltype(zero)>{ Pixels(operands.input, operands.output) });
  });
}

constexpr int TurnedTile = 64;

/** For an input that is contiguous along y. Tiles go through shared memory, so that both sides move whole lines of it.
 */
template <typename TBits>
__global__ void
__launch_bounds__(PerPixelThreads) TransposeKernel(Pixels input, Pixels output, Tiling tiling)
{
  constexpr int rows = PerPixelThreads / TurnedTile;
  constexpr int pitch = TurnedTile + 1;
  auto * const  tile = SharedMemory<Register<TBits>>();
  const Int3    origin = tiling.Origin();
  const int     along = ThreadIndex() % TurnedTile;
  const int     across = ThreadIndex() / TurnedTile;

  const TBits * from = &input.At<TBits>(origin + Int3{ across, along });
  const int     columns = origin.y + along < output.end.y ? output.end.x - origin.x - across : 0;
  TBits         values[TurnedTile / rows];
#pragma unroll
  for (int i = 0; i < TurnedTile; i += rows)
  {
    values[i / rows] = i < columns ? from[i * input.stride.x] : 0;
  }
#pragma unroll
  for (int i = 0; i < TurnedTile; i += rows)
  {
    tile[along * pitch + across + i] = values[i / rows];
  }
  __syncthreads();

  TBits *   to = &output.At<TBits>(origin + Int3{ along, across });
  const int lines = origin.x + along < output.end.x ? output.end.y - origin.y - across : 0;
#pragma unroll
  for (int i = 0; i < TurnedTile; i += rows)
  {
    if (i < lines)
    {
      to[i * output.stride.y] = static_cast<TBits>(tile[(across + i) * pitch + along]);
    }
  }
}

/** `axis` is the output's along which the input is contiguous. */
void
EnqueuePermuted(const Operands & permuted, int axis)
{
  const Extent size = permuted.output.region.Size();
  if (axis == 0 || std::min(size.x, size[axis]) < TurnedTile / 8)
  {
    EnqueueCast(permuted);
    return;
  }
  const Operands operands = permuted.Transposed(1, axis);
  const Tiling   tiling(operands.output.region.Size(), { TurnedTile, TurnedTile, 1 });
  VisitPixelBits(operands.input.format.type, [&](auto zero) {
    Launch(TransposeKernel<decltype(zero)>,
           { tiling.Blocks(), PerPixelThreads, sizeof(Register<decltype(zero)>) * TurnedTile * (TurnedTile + 1) },
           operands.stream,
           Pixels(operands.input, operands.output),
           Pixels(operands.output),
           tiling);
  });
}

Plan
CopyInto(const Plan & input, PixelType type, const Region & domain)
{
  Step step = StepAfter(input);
  step.format.type = type;
  step.scope = input->scope == Scope::Scalar ? Scope::Scalar : Scope::Local;
  step.domain = domain;
  step.prepare = [name = type == input->format.type ? "copy" : "cast"](const DeviceLimits &) {
    return Launcher{ name, PerPixelCost, { 1, 1, 1 }, EnqueueCast };
  };
  return ToPlan(step);
}

Plan
PadStep(const Plan & input, const Extent & radius, const Extent & reach, const Border & border)
{
  const auto enqueue = [border](const Operands & operands) {
    VisitPixelBits(operands.input.format.type, [&](auto zero) {
      using Bits = decltype(zero);
      const ReadBeyondBorder<Bits> read{ Pixels(operands.input, operands.output),
                                         border.kind,
                                         border.constant.As<Bits>() };
      LaunchPerPixel(AsBits(operands.output), operands.stream, read);
    });
  };
  Step step = StepAfter(input, reach);
  step.domain = input->domain.Padded(radius);
  step.prepare = [enqueue](const DeviceLimits &) { return Launcher{ "pad", PerPixelCost, { 1, 1, 1 }, enqueue }; };
  return ToPlan(step);
}
} // namespace

Plan
Copy(const Plan & input)
{
  return CopyInto(input, input->format.type, input->domain);
}

Plan
Cast(const Plan & input, PixelType type)
{
  return type == input->format.type ? input : CopyInto(input, type, input->domain);
}

Plan
Crop(const Plan & input, const Region & domain)
{
  if (domain == input->domain)
  {
    return input;
  }
  if (input->inputs.empty() || input->scope != Scope::Local || input->toInputs)
  {
    return CopyInto(input, input->format.type, domain);
  }
  Step step = *input; // A local step's pixels do not depend on its domain, so it can compute just fewer of them.
  step.domain = domain;
  return ToPlan(step);
}

Plan
PermuteAxes(const Plan & input, const Int3 & order, const Grid & grid, const Index & signs)
{
  // Where the input's regions lie in the output's axes, before they are shifted.
  const auto turn = [order, signs](const Region & region) {
    const Index one{ 1, 1, 1 };
    const Index first = Permuted(region.begin, order) * signs;
    const Index last = Permuted(region.end - one, order) * signs;
    return Region{ Min(first, last), Max(first, last) + one };
  };
  const Index shift = grid.region.begin - turn(input->domain).begin;
  const Point steps = Convert<double>(signs);
  Step        step = StepAfter(input);
  std::tie(step.domain, step.spacing, step.placement) = std::tie(grid.region, grid.spacing, grid.placement);
  step.toInputs = {
    Convert<double>(Permuted(Index{} - shift * signs, Inverse(order))),
    { steps.x * Along<double>(order.x), steps.y * Along<double>(order.y), steps.z * Along<double>(order.z) }
  };
  const auto enqueue = [=](const Operands & operands) {
    const Region turned = turn(operands.input.region);
    Operands     permuted = operands;
    permuted.input.data = operands.input.AddressOf(Permuted(turned.begin * signs, Inverse(order)));
    permuted.input.region = { turned.begin + shift, turned.end + shift };
    permuted.input.stride = Permuted(operands.input.stride, order) * signs;
    EnqueuePermuted(permuted, Inverse(order).x);
  };
  Extent granule{ 1, 1, 1 };
  granule[Inverse(order).x] = order.x == 0 ? 1 : TurnedTile / 2;
  return ToPlan(step, { "copy", PerPixelCost, granule, enqueue });
}

Plan
Pad(const Plan & input, const Extent & radius, const Border & border)
{
  if (border.kind != Border::Kind::Periodic)
  {
    const bool turnsBack = border.kind == Border::Kind::Reflect || border.kind == Border::Kind::Mirror;
    return PadStep(input, radius, turnsBack ? radius + radius : radius, border);
  }

  // The far side of an axis is on the same line. One step per axis lets each be tiled across the others.
  Plan padded = input;
  for (int axis = 0; axis < 3; ++axis)
  {
    if (radius[axis] > 0)
    {
      const Extent along = Along<std::int64_t>(axis);
      padded = PadStep(padded, along * radius, along * Extent{ WholeLine, WholeLine, WholeLine }, border);
    }
  }
  return padded;
}
} // namespace cudafilters::internal
