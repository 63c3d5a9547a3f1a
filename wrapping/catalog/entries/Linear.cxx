#include "wrapping/catalog/entries/Linear.h"

#include <numeric>

namespace cudafilters::catalog::entry
{
namespace
{
void
CheckRecursion(const Call & call, const AnyImage & image, int axis)
{
  constexpr double widest = 1e4; // In pixels. Beyond it, rounding leaves nothing of the coefficients.
  if (call[key::Sigma][axis].number / image.spacing[axis] > widest)
  {
    call.Refuse(key::Sigma, "beyond the recursive Gaussian's range of 10000 pixels");
  }
}

bool
IsZero(const Length & length)
{
  return length.number == 0;
}
} // namespace

void
DiscreteGaussian::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  // A detour through the spacing would round.
  const Lengths & given = call[key::Sigma];
  const bool      countsPixels =
    std::all_of(given.begin(), given.end(), [](const Length & length) { return length.unit == Unit::Pixels; });
  AnyImage grid = image;
  if (countsPixels)
  {
    grid.spacing = { 1, 1, 1 };
    call.Set(key::UseImageSpacing, false);
  }
  Filter::Resolve(call, grid, recipe);

  const int widest = call[key::MaximumKernelWidth];
  bool      isCut = false;
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    const double pixels = call[key::Sigma][axis].number / grid.spacing[axis];
    try
    {
      isCut =
        GaussianWeights(axis, pixels * pixels, call[key::MaximumError], widest + 1).radius[axis] > widest || isCut;
    }
    catch (const itk::ExceptionObject &)
    {
      call.Refuse(key::Sigma, "beyond the discrete Gaussian's range of about 26 pixels; use recursive-gaussian");
    }
  }
  if (isCut)
  {
    recipe.Warn("the kernel is cut off at " + std::to_string(widest) +
                " pixels, as ITK's is; recursive-gaussian has no such limit");
  }
}

void
SmoothingRecursiveGaussian::Check(const Call & call) const
{
  Filter::Check(call);
  if (std::all_of(call[key::Sigma].begin(), call[key::Sigma].end(), IsZero))
  {
    call.Refuse(key::Sigma, "expected a positive length along some axis");
  }
}

void
SmoothingRecursiveGaussian::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  Filter::Resolve(call, image, recipe);
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    CheckRecursion(call, image, axis);
  }
}

Slot
SmoothingRecursiveGaussian::AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const
{
  const AnyImage   image = recipe[operands.front()];
  std::vector<int> axes;
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    if (!IsZero(call[key::Sigma][axis]))
    {
      axes.push_back(axis);
    }
  }
  if (static_cast<int>(axes.size()) == image.dimension)
  {
    return recipe.Append(call, operands);
  }

  // ITK begins with the last axis, reads the input exactly, and keeps floats between the passes.
  const PixelType type = image.format.type;
  const PixelType between = type == PixelType::Float64 ? type : PixelType::Float32;
  const bool      fitsFloats = SizeOf(type) < 4 || type == PixelType::Float32;
  Slot            slot = recipe.Cast(operands.front(), fitsFloats ? PixelType::Float32 : PixelType::Float64);
  std::for_each(axes.rbegin(), axes.rend(), [&](int axis) {
    slot = recipe.Append(Call("RecursiveGaussian").Set(key::Sigma, call[key::Sigma]).Set(key::Axis, axis), { slot });
    slot = recipe.Cast(slot, between);
  });
  return recipe.Cast(slot, type);
}

void
RecursiveGaussian::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  Filter::Resolve(call, image, recipe);
  const int axis = call[key::Axis];
  if (axis >= image.dimension)
  {
    call.Refuse(key::Axis, "the image has only axes 0 and 1");
  }
  if (IsZero(call[key::Sigma][axis]))
  {
    call.Refuse(key::Sigma, "expected a positive length along the axis");
  }
  CheckRecursion(call, image, axis);
}

void
Convolution::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  Filter::Resolve(call, image, recipe);
  const std::vector<double> & weights = call[key::Kernel].values;
  if (call[key::Normalize] && std::accumulate(weights.begin(), weights.end(), 0.0) == 0)
  {
    call.Refuse(key::Kernel, "its pixels add up to zero, so --normalize cannot divide by their sum");
  }
}

AnyImage
Convolution::DescribeOutput(const Call & call, const Images & inputs) const
{
  AnyImage output = inputs.front().WithoutPixels();
  if (call[key::Valid])
  {
    output.region = ValidRegion(output.region, call[key::Kernel].size);
  }
  if (output.region.IsEmpty())
  {
    throw std::invalid_argument("--valid: the kernel is larger than the image, so no pixel is valid");
  }
  return output;
}
} // namespace cudafilters::catalog::entry
