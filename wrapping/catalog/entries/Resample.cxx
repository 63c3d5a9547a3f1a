#include "wrapping/catalog/entries/Resample.h"

#include "itkAffineTransform.h"
#include "itkCompositeTransform.h"
#include "wrapping/catalog/UserRecipe.h"
#include "wrapping/catalog/entries/ResampleGrids.h"
#include "wrapping/catalog/entries/Untyped.h"

namespace cudafilters::catalog::entry
{
namespace
{
template <unsigned int VDimension>
auto
NewAffine(const Length * entry)
{
  itk::Matrix<double, VDimension, VDimension> matrix;
  itk::Vector<double, VDimension>             offset;
  for (unsigned int row = 0; row < VDimension; ++row)
  {
    std::generate_n(matrix[row], VDimension, [&] { return entry++->number; });
    offset[row] = entry++->number;
  }
  auto affine = itk::AffineTransform<double, VDimension>::New();
  affine->SetMatrix(matrix);
  affine->SetOffset(offset);
  return affine;
}
} // namespace

void
Resample::Check(const Call & call) const
{
  CheckGreyValues(call);
  const bool hasLike = call.Find(key::Like) != nullptr;
  if (hasLike == (call.Find(key::Spacing) != nullptr || call[key::Straighten]) &&
      (hasLike || call.Find(key::Affine) == nullptr))
  {
    throw std::invalid_argument("resample takes either --spacing or --like");
  }
  if (call[key::Labels] && call.Find(key::Interpolation) != nullptr && !Interpolates(call, "nearest"))
  {
    call.Refuse(key::Interpolation, "that would invent labels, and does not go with --labels");
  }
}

void
Resample::ChooseDefaults(Call & call, const Subject & input) const
{
  const AnyImage & image = input.Image();
  const bool       isOpen = call.Find(key::Interpolation) == nullptr && call.Find(key::SincWindow) == nullptr;
  const bool       onlyRespaces =
    call.Find(key::Like) == nullptr && call.Find(key::Affine) == nullptr && !call[key::Straighten];
  ResolveOutputGrid(call, image, input.GetRecipe());
  const Overlap overlap = OverlapOf(call, image);
  if (overlap == Overlap::None)
  {
    call.Refuse(call.ArgumentOf(key::Affine).spelling.empty() ? Parameter(key::Like) : Parameter(key::Affine),
                "the output's grid would not overlap the input's, so it would get none of its pixels");
  }

  const bool holdsLabels = call[key::Labels] || input.SaysLabels();
  if (isOpen && !holdsLabels && input.LooksLikeLabels())
  {
    throw std::invalid_argument("the image looks like a mask or a label map, in which interpolating would invent "
                                "labels; give --labels, or for grey values --interpolation linear");
  }
  if (isOpen && holdsLabels)
  {
    call.Set(key::Interpolation, { "nearest" });
  }
  if (!Interpolates(call, "nearest"))
  {
    Filter::ChooseDefaults(call, input);
  }

  if (call.Find(key::Outside) == nullptr && onlyRespaces)
  {
    call.Set(Covered, CoveredPart(call, image));
  }
  else if (call.Find(key::Outside) == nullptr && overlap == Overlap::Some && !holdsLabels)
  {
    call.Set(key::Outside, input.Lowest());
  }
}

Slot
Resample::AppendForUser(Recipe & recipe, const Call & call, const Slots & operands) const
{
  const PixelType type = recipe[operands.front()].format.type;
  const Slot      result =
    call.Find(key::SincWindow) != nullptr
      ? recipe.Saturate(recipe.Append(call, { recipe.Cast(operands.front(), PixelType::Float64) }), type)
      : recipe.Append(call, operands);
  const Region * covered = call.Find(Covered);
  return covered != nullptr
           ? AppendReframe(recipe, AppendReframe(recipe, result, *covered), call[key::Like].grid.region)
           : result;
}

void
Resample::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  Filter::Resolve(call, image, recipe);
  ResolveOutputGrid(call, image, recipe);
  if (call.Find(key::Interpolation) == nullptr)
  {
    call.Set(key::Interpolation, { "linear" });
  }
  for (int axis = 0; axis < 3 && call[key::Interpolation].word == "bspline"; ++axis)
  {
    if (const auto length = image.region.Size()[axis]; length == 2 || (length == 1 && image.region.begin[axis] != 0))
    {
      call.Refuse(key::Interpolation,
                  "ITK's B-spline needs 3 pixels along an axis, and the image has " + std::to_string(length) +
                    " along " + "xyz"[axis] + "; take linear");
    }
  }
  if (call.Find(key::SincWindow) != nullptr && image.dimension != 3)
  {
    throw std::invalid_argument("a windowed sinc takes only volumes");
  }
}

/** As in ITK, values beyond the output's type saturate. */
Slot
Resample::AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const
{
  const Slot        result = recipe.Append(call, operands);
  const PixelType * type = call.Find(key::Type);
  return type == nullptr || *type == recipe[result].format.type
           ? result
           : recipe.Append(Call("ClampToType").Set(key::Type, *type), { result });
}

AnyImage
Resample::DescribeOutput(const Call & call, const Images & inputs) const
{
  const auto & [region, spacing, placement] = call[key::Like].grid;
  return { inputs.front().format, inputs.front().dimension, region, spacing, nullptr, placement };
}

template <unsigned int VDimension>
typename itk::Transform<double, VDimension, VDimension>::Pointer
Resample::NewTransform(const Lengths & first, const Lengths & later)
{
  if (later.empty())
  {
    return NewAffine<VDimension>(first.data()).GetPointer();
  }
  constexpr std::size_t entries = std::size_t{ VDimension } * (VDimension + 1);
  const auto            composite = itk::CompositeTransform<double, VDimension>::New(); // It begins at its back.
  composite->PrependTransform(NewAffine<VDimension>(first.data()));
  for (std::size_t begin = 0; begin + entries <= later.size(); begin += entries)
  {
    composite->PrependTransform(NewAffine<VDimension>(&later[begin]));
  }
  return composite.GetPointer();
}

template itk::Transform<double, 2, 2>::Pointer
Resample::NewTransform<2>(const Lengths &, const Lengths &);
template itk::Transform<double, 3, 3>::Pointer
Resample::NewTransform<3>(const Lengths &, const Lengths &);
} // namespace cudafilters::catalog::entry
