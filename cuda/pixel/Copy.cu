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
    EnqueueCast(permuted);
  };
  return ToPlan(step, { "copy", PerPixelCost, { 1, 1, 1 }, enqueue });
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
