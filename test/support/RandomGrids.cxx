#include "test/support/RandomGrids.h"

#include "cuda/resample/Resample.h"

namespace cudafilters::test
{
namespace
{
Matrix
Turned(Matrix axes, int dimension, double angle)
{
  for (int axis = 0; axis + 1 < dimension; ++axis)
  {
    const Point cosine{ std::cos(angle), std::cos(angle), std::cos(angle) };
    const Point sine{ std::sin(angle), std::sin(angle), std::sin(angle) };
    const Point first = axes[axis];
    axes[axis] = first * cosine + axes[axis + 1] * sine;
    axes[axis + 1] = axes[axis + 1] * cosine - first * sine;
  }
  return axes;
}

Point
MiddleOf(const Grid & grid)
{
  const Index middle = grid.region.begin + DivideUp(grid.region.Size() - Extent{ 1, 1, 1 }, { 2, 2, 2 });
  return AffineStep{ grid.placement.axes, {}, grid.placement.origin }(Convert<double>(middle) * grid.spacing);
}
} // namespace

Placement
RandomPlacement(int dimension, Random & random)
{
  Placement placement;
  if (random.OneIn(3))
  {
    return placement;
  }
  placement.origin = { random.Real(-300, 300), random.Real(-300, 300), random.Real(-300, 300) };
  placement.axes.x.x = random.OneIn(3) ? -1 : 1;
  placement.axes = Turned(placement.axes, dimension, random.OneIn(2) ? 0 : random.Real(-3, 3));
  return InDimension(placement, dimension);
}

Grid
RandomGridOver(const AnyImage & image, Random & random)
{
  Grid grid = image.GetGrid();
  for (int axis = 0; axis < image.dimension; ++axis)
  {
    const double factor = random.Among({ 1.0, 0.5, 2.0, random.Real(0.6, 3) });
    const auto   length = static_cast<double>(image.region.Size()[axis]) / std::max(factor, 0.8);
    grid.spacing[axis] *= factor;
    grid.region.begin[axis] = std::lround(static_cast<double>(grid.region.begin[axis]) / factor) - random.Between(0, 2);
    grid.region.end[axis] = grid.region.begin[axis] + std::lround(length) + random.Between(1, 4);
  }
  if (random.OneIn(3))
  {
    grid.placement.axes =
      Turned(grid.placement.axes, image.dimension, random.Among({ 0.02, 0.2, 3.0 }) * random.Real(-1, 1));
    grid.placement.origin = grid.placement.origin + MiddleOf(image.GetGrid()) - MiddleOf(grid);
  }
  grid.placement.origin.x += random.OneIn(30) ? 1000 : 0;
  return grid;
}

Lengths
RandomAffine(const AnyImage & image, Random & random)
{
  Matrix matrix = Turned(IdentityMatrix, image.dimension, random.Among({ 0.0, 0.05, 3.0 }) * random.Real(-1, 1));
  matrix.y.x += random.OneIn(2) ? 0 : random.Real(-0.2, 0.2);
  const Point middle = MiddleOf(image.GetGrid());
  const Point shift = middle - AffineStep{ matrix }(middle);

  Lengths rows;
  for (int row = 0; row < image.dimension; ++row)
  {
    for (int column = 0; column < image.dimension; ++column)
    {
      rows.push_back({ matrix[column][row] });
    }
    rows.push_back({ shift[row] + random.Among({ 0.0, 0.5, random.Real(-1, 1) }) });
  }
  return rows;
}

bool
TakesSplines(const AnyImage & image)
{
  const auto takes = [&](int axis) {
    const std::int64_t length = image.region.Size()[axis];
    return length > 2 || (length == 1 && image.region.begin[axis] == 0);
  };
  return takes(0) && takes(1) && takes(2);
}
} // namespace cudafilters::test
