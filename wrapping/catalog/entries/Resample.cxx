#include "wrapping/catalog/entries/Resample.h"

#include "cuda/runtime/System.h"
#include "itkAffineTransform.h"
#include "itkCompositeTransform.h"

#include <sstream>

namespace cudafilters::catalog::entry
{
namespace
{
/** Refuses what no memory holds, before anything is read. */
void
CheckOutputSize(const Call & call, const Parameter & cause, const Triple<double> & size, const AnyImage & image)
{
  const double bytes = Volume(size) * static_cast<double>(image.format.Bytes());
  if (!(bytes <= static_cast<double>(UsableMemoryBytes())) || std::max({ size.x, size.y, size.z }) > 0x1p30)
  {
    std::ostringstream text;
    text << "the output would have " << size.x << 'x' << size.y;
    (image.dimension == 3 ? text << 'x' << size.z : text) << " pixels, which is too large for this machine's memory";
    call.Refuse(cause, text.str());
  }
}

/** The first pixel stays where it is, and the image keeps its size as nearly as whole pixels allow. */
Grid
Respaced(const Call & call, const AnyImage & image, const Recipe & recipe)
{
  const Spacing  spacing = ToSpacingUnits(call, key::Spacing, image, recipe, Unit::None);
  Grid           grid = image.GetGrid();
  Triple<double> size{ 1, 1, 1 };
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    if (!std::isnormal(spacing[axis]))
    {
      call.Refuse(key::Spacing, "beyond the range of real numbers");
    }
    const double first = static_cast<double>(image.region.begin[axis]) * image.spacing[axis];
    grid.placement.origin = grid.placement.origin + grid.placement.axes[axis] * Point{ first, first, first };
    grid.spacing[axis] = spacing[axis];
    size[axis] = std::max(
      std::floor(static_cast<double>(image.region.Size()[axis]) * image.spacing[axis] / spacing[axis] + 0.5), 1.0);
  }
  CheckOutputSize(call, key::Spacing, size, image);
  grid.region = { {}, Convert<std::int64_t>(size) };
  return grid;
}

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
  if (hasLike == (call.Find(key::Spacing) != nullptr) && (hasLike || call.Find(key::Affine) == nullptr))
  {
    throw std::invalid_argument("resample takes either --spacing or --like");
  }
}

void
Resample::Resolve(Call & call, const AnyImage & image, Recipe & recipe) const
{
  Filter::Resolve(call, image, recipe);
  const auto dimension = static_cast<std::size_t>(image.dimension);
  if (const Reference * like = call.Find(key::Like); like == nullptr)
  {
    call.Set(key::Like,
             { image.dimension, call.Find(key::Spacing) != nullptr ? Respaced(call, image, recipe) : image.GetGrid() });
  }
  else if (like->dimension != image.dimension)
  {
    call.Refuse(key::Like,
                "it has " + std::to_string(like->dimension) + " axes, and the input " + std::to_string(dimension));
  }
  else
  {
    CheckOutputSize(call, key::Like, Convert<double>(like->grid.region.Size()), image);
  }

  const auto isPlain = [](const Length & entry) { return std::isfinite(entry.number) && entry.unit == Unit::None; };
  if (const Lengths * rows = call.Find(key::Affine);
      rows != nullptr &&
      (rows->size() != dimension * (dimension + 1) || !std::all_of(rows->begin(), rows->end(), isPlain)))
  {
    call.Refuse(key::Affine,
                "expected " + std::to_string(dimension) + " rows of " + std::to_string(dimension + 1) +
                  " finite numbers");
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
  if (call.Find(key::SincWindow) != nullptr && dimension != 3)
  {
    throw std::invalid_argument("a windowed sinc takes only volumes");
  }
}

/** As in ITK, values beyond the output's type saturate. */
Slot
Resample::AppendTo(Recipe & recipe, const Call & call, const Slots & operands) const
{
  const PixelType input = recipe[operands.front()].format.type;
  const PixelType type = call.Find(key::Type) != nullptr ? call[key::Type] : input;
  const Slot      result = recipe.Append(
    call, { recipe.Cast(operands.front(), call.Find(key::SincWindow) != nullptr ? PixelType::Float64 : input) });
  return recipe[result].format.type == type ? result : recipe.Append(Call("Saturate").Set(key::Type, type), { result });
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
