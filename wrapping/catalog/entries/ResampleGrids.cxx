#include "wrapping/catalog/entries/ResampleGrids.h"

#include "cuda/runtime/System.h"
#include "wrapping/catalog/Transforms.h"

#include <sstream>

namespace cudafilters::catalog::entry
{
namespace
{
/** Refuses an output that would not fit into memory, before anything is read. */
void
CheckOutputSize(const Call &           call,
                const Parameter &      cause,
                const Triple<double> & size,
                const AnyImage &       image,
                const Recipe &         recipe)
{
  const double bytes = recipe.RunsInParts() ? 0 : Volume(size) * static_cast<double>(image.format.Bytes());
  if (!(bytes <= static_cast<double>(UsableMemoryBytes())) || std::max({ size.x, size.y, size.z }) > 0x1p30)
  {
    std::ostringstream text;
    text << "the output would have " << size.x << 'x' << size.y;
    (image.dimension == 3 ? text << 'x' << size.z : text) << " pixels, which is too large for this machine's memory";
    call.Refuse(cause, text.str());
  }
}

Point
operator*(const Matrix & matrix, const Point & point)
{
  return point.x * matrix.x + point.y * matrix.y + point.z * matrix.z;
}

/** The physical vector from one pixel to the next, for each axis. */
Matrix
StepsOf(const Grid & grid)
{
  const Matrix & axes = grid.placement.axes;
  return { grid.spacing.x * axes.x, grid.spacing.y * axes.y, grid.spacing.z * axes.z };
}

Point
PointAt(const Grid & grid, const Point & index)
{
  return grid.placement.origin + grid.placement.axes * (index * grid.spacing);
}

/** An orthogonal grid that covers the image. The slices keep their planes, and the first slice its pixel centres. */
Grid
Straightened(const AnyImage & image)
{
  const Matrix steps = StepsOf(image.GetGrid());
  const Point  last = Convert<double>(image.region.Size() - Extent{ 1, 1, 1 });
  Grid         grid{ { {}, { 1, 1, 1 } }, image.spacing, image.placement };
  grid.placement.origin = PointAt(image.GetGrid(), Convert<double>(image.region.begin));
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    Point step = steps[axis];
    for (int earlier = 0; earlier < axis; ++earlier)
    {
      step = step - Dot(step, grid.placement.axes[earlier]) * grid.placement.axes[earlier];
    }
    grid.spacing[axis] = std::sqrt(Dot(step, step));
    const Point direction = grid.placement.axes[axis] = 1 / grid.spacing[axis] * step;

    double low = 0;
    double high = 0;
    for (int along = 0; along < 3; ++along)
    {
      const double shift = last[along] * Dot(steps[along], direction) / grid.spacing[axis];
      (shift < 0 ? low : high) += shift;
    }
    grid.placement.origin = grid.placement.origin + std::round(low) * step;
    grid.region.end[axis] = std::llround(high) - std::llround(low) + 1;
  }
  return grid;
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
  CheckOutputSize(call, key::Spacing, size, image, recipe);
  grid.region = { {}, Convert<std::int64_t>(size) };
  return grid;
}

} // namespace

itk::TransformBase::Pointer
TransformOf(const Call & call, int dimension)
{
  if (const Lengths * entries = call.Find(key::Affine))
  {
    std::vector<double> rows;
    std::transform(entries->begin(), entries->end(), std::back_inserter(rows), std::mem_fn(&Length::number));
    return NewAffine(rows, dimension);
  }
  return Composed(call.Or(key::Transform, {}), dimension);
}

void
ResolveOutputGrid(Call & call, const AnyImage & image, const Recipe & recipe)
{
  const auto dimension = static_cast<std::size_t>(image.dimension);
  if (const Reference * like = call.Find(key::Like); like == nullptr)
  {
    AnyImage output = image;
    if (call[key::Straighten])
    {
      const Grid grid = Straightened(image);
      output = { image.format, image.dimension, grid.region, grid.spacing, nullptr, grid.placement };
      CheckOutputSize(call, key::Straighten, Convert<double>(grid.region.Size()), image, recipe);
    }
    call.Set(key::Like,
             { image.dimension, call.Has(key::Spacing) ? Respaced(call, output, recipe) : output.GetGrid() });
  }
  else if (like->dimension != image.dimension)
  {
    call.Refuse(key::Like,
                "it has " + std::to_string(like->dimension) + " axes, and the input " + std::to_string(dimension));
  }
  else
  {
    CheckOutputSize(call, key::Like, Convert<double>(like->grid.region.Size()), image, recipe);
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
  for (const itk::TransformBase::Pointer & part : call.Or(key::Transform, {}))
  {
    if (part->GetInputSpaceDimension() != dimension || part->GetOutputSpaceDimension() != dimension)
    {
      call.Refuse(key::Transform,
                  "it has " + std::to_string(part->GetInputSpaceDimension()) + " axes, and the input " +
                    std::to_string(dimension));
    }
  }
}

Overlap
OverlapOf(const Call & call, const AnyImage & image)
{
  const Grid                        input = image.GetGrid();
  const Grid &                      output = call[key::Like].grid;
  const itk::TransformBase::Pointer transform = TransformOf(call, image.dimension);
  if (transform->GetTransformCategory() != itk::TransformBaseTemplateEnums::TransformCategory::Linear)
  {
    return Overlap::Some;
  }
  const auto [matrix, shift] = LinearPartOf(*transform);
  const auto middleOf = [](const Grid & grid) {
    return PointAt(grid, 0.5 * Convert<double>(grid.region.begin + grid.region.end - Extent{ 1, 1, 1 }));
  };
  const Point apart = matrix * middleOf(output) + shift - middleOf(input);

  // From the middle of each box to its faces: the input's outer ones, and then those through the output's centres.
  std::array<Point, 6> edges;
  for (int axis = 0; axis < 3; ++axis)
  {
    edges[axis] = 0.5 * static_cast<double>(input.region.Size()[axis]) * StepsOf(input)[axis];
    edges[3 + axis] = 0.5 * static_cast<double>(output.region.Size()[axis] - 1) * (matrix * StepsOf(output)[axis]);
  }

  // Two boxes that do not meet lie on either side of a plane that is parallel to two of their edges.
  bool isWithin = true;
  for (std::size_t first = 0; first < edges.size(); ++first)
  {
    for (std::size_t second = first + 1; second < edges.size(); ++second)
    {
      const Point           normal = Cross(edges[first], edges[second]);
      std::array<double, 2> reach{};
      for (std::size_t edge = 0; edge < edges.size(); ++edge)
      {
        reach[edge / 3] += std::abs(Dot(edges[edge], normal));
      }
      const double distance = std::abs(Dot(apart, normal));
      if (distance > reach[0] + reach[1])
      {
        return Overlap::None;
      }
      isWithin = isWithin && (second >= 3 || distance + reach[1] < reach[0] * (1 - 1e-9));
    }
  }
  return isWithin ? Overlap::All : Overlap::Some;
}

Region
CoveredPart(const Call & call, const AnyImage & image)
{
  constexpr double rounding = 1e-6;
  const Grid &     output = call[key::Like].grid;
  Region           covered = output.region;
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    const double edge = (static_cast<double>(image.region.Size()[axis]) - 0.5 - rounding) * image.spacing[axis];
    covered.end[axis] = std::min(covered.end[axis], static_cast<std::int64_t>(edge / output.spacing[axis]) + 1);
  }
  return covered;
}
} // namespace cudafilters::catalog::entry
