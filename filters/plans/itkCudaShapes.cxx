#include "plans/itkCudaShapes.h"

#include "itkGeometryUtilities.h"
#include "itkMath.h"
#include "plans/itkCudaResamplePlans.h"
#include "vnl/algo/vnl_real_eigensystem.h"
#include "vnl/algo/vnl_symmetric_eigensystem.h"

namespace cudafilters::internal
{
PrincipalAxes
PrincipalAxes::Of(const Matrix & central, int dimension)
{
  vnl_matrix<double> matrix(dimension, dimension);
  for (int entry = 0; entry < dimension * dimension; ++entry)
  {
    matrix(entry / dimension, entry % dimension) = central[entry / dimension][entry % dimension];
  }
  const vnl_symmetric_eigensystem<double> eigen(matrix);

  // ITK turns the last axis by the determinant, which it takes from the eigenvalues.
  vnl_matrix<double>         rows = eigen.V.transpose();
  const vnl_real_eigensystem turn(rows);
  std::complex<double>       determinant = 1;
  for (int axis = 0; axis < dimension; ++axis)
  {
    determinant *= turn.D(axis);
  }
  rows.scale_row(dimension - 1, determinant.real());

  PrincipalAxes principal{};
  for (int row = 0; row < dimension; ++row)
  {
    principal.moments[row] = eigen.D(row);
    for (int column = 0; column < dimension; ++column)
    {
      principal.axes[column][row] = rows(row, column);
    }
  }
  return principal;
}

ShapeFinder::ShapeFinder(const Grid & grid, int dimension, const LabelRuns & runs)
  : m_Grid(grid)
  , m_Dimension(dimension)
  , m_ToPoints(GridStepsOf(grid, dimension).toPoints)
  , m_Runs(runs)
{}

template <typename TVisit>
void
ShapeFinder::ForEachRun(const LabelGroup & group, TVisit visit) const
{
  for (std::size_t run = group.firstRun; run < std::size_t{ group.firstRun } + group.runs; ++run)
  {
    visit(IndexOf(m_Runs.firstPixels[run], m_Grid.region), m_Runs.pixelsBefore[run + 1] - m_Runs.pixelsBefore[run]);
  }
}

void
ShapeFinder::AddBorder(LabelShape & shape, const Index & first, std::int64_t length) const
{
  const Index  last = first + Extent{ length - 1, 0, 0 };
  std::int64_t pixels = 0;
  for (int axis = 0; axis < m_Dimension; ++axis)
  {
    const std::int64_t touching = axis == 0 ? 1 : length;
    for (const bool touches : { first[axis] == m_Grid.region.begin[axis], last[axis] == m_Grid.region.end[axis] - 1 })
    {
      if (touches)
      {
        pixels += touching;
        shape.perimeterOnBorder += Volume(m_Grid.spacing) / m_Grid.spacing[axis] * static_cast<double>(touching);
      }
    }
  }
  shape.pixelsOnBorder += std::min(pixels, length);
}

/** Into the entries [i][j] with i <= j. A run of three or more pixels has a closed form. */
void
ShapeFinder::AddSecondMoments(Matrix & sums, const Index & first, std::int64_t length) const
{
  const auto   count = static_cast<double>(length);
  const double middle = (count - 1) / 2;
  const double spread = (2 * count - 1) / 3;
  const Point  step = m_Grid.spacing.x * m_Grid.placement.axes.x;
  for (std::int64_t pixel = 0; pixel < (length > 2 ? 1 : length); ++pixel)
  {
    const Point at = m_ToPoints(Convert<double>(first + Extent{ pixel, 0, 0 }));
    for (int i = 0; i < 3; ++i)
    {
      for (int j = i; j < 3; ++j)
      {
        const double mixed = at[i] * step[j] + step[i] * at[j];
        sums[i][j] +=
          length > 2 ? count * (at[i] * at[j] + middle * (mixed + spread * step[i] * step[j])) : at[i] * at[j];
      }
    }
  }
}

void
ShapeFinder::AddProportions(LabelShape & shape) const
{
  const Point & moments = shape.principal.moments;
  const auto    rootOfRatio = [&](int larger) {
    const double ratio =
      itk::Math::NotAlmostEquals(moments[larger - 1], 0.0) ? moments[larger] / moments[larger - 1] : 0;
    return ratio > 0 ? std::sqrt(ratio) : 0;
  };
  shape.flatness = rootOfRatio(1);
  shape.elongation = rootOfRatio(m_Dimension - 1);
  shape.sphereRadius = itk::GeometryUtilities::HyperSphereRadiusFromVolume(m_Dimension, shape.volume);
  shape.spherePerimeter = itk::GeometryUtilities::HyperSpherePerimeter(m_Dimension, shape.sphereRadius);

  const double mean = std::pow(m_Dimension == 2 ? moments.x * moments.y : Volume(moments), 1.0 / m_Dimension);
  for (int axis = 0; axis < m_Dimension; ++axis)
  {
    const double ratio = mean != 0 ? moments[axis] / mean : 0;
    shape.ellipsoidDiameters[axis] = ratio > 0 ? 2 * shape.sphereRadius * std::sqrt(ratio) : 0;
  }
}

void
ShapeFinder::OrientBox(LabelShape & shape, const LabelGroup & group) const
{
  const Matrix &   axes = shape.principal.axes;
  const AffineStep toPrincipal{ axes, shape.centroid };
  Point            least{ HUGE_VAL, HUGE_VAL, HUGE_VAL };
  Point            most = -1 * least;
  ForEachRun(group, [&](const Index & first, std::int64_t length) {
    for (const Index & end : { first, first + Extent{ length - 1, 0, 0 } })
    {
      const Point place = toPrincipal(m_ToPoints(Convert<double>(end)));
      least = Min(least, place);
      most = Max(most, place);
    }
  });

  // The box holds the pixels' corners too.
  Point begin = least;
  Point end = most;
  ForEachIndex({ {}, { 2, 2, m_Dimension - 1 } }, [&](const Index & corner) {
    const Point half = m_Grid.spacing * (Point{ 0.5, 0.5, m_Dimension == 3 ? 0.5 : 0 } - Convert<double>(corner));
    const Point offset = AffineStep{ axes }(AffineStep{ m_Grid.placement.axes }(half));
    begin = Min(begin, least + offset);
    end = Max(end, most + offset);
  });
  shape.orientedSize = end - begin;
  shape.orientedOrigin = Point{ Dot(axes.x, begin), Dot(axes.y, begin), Dot(axes.z, begin) } + shape.centroid;
}

LabelShape
ShapeFinder::ShapeOf(const LabelGroup & group, bool orientsBox) const
{
  LabelShape shape{};
  Point      indices;
  Matrix     sums;
  ForEachRun(group, [&](const Index & first, std::int64_t length) {
    const auto count = static_cast<double>(length);
    indices = indices + (count * Convert<double>(first) + Point{ count * (count - 1) / 2, 0, 0 });
    shape.box = shape.box.JoinedWith({ first, first + Extent{ length, 1, 1 } });
    AddBorder(shape, first, length);
    AddSecondMoments(sums, first, length);
  });

  const double pixels = group.pixels;
  shape.volume = pixels * Volume(m_Grid.spacing);
  shape.centroid = AffineStep{ m_ToPoints.matrix, {}, {}, m_ToPoints.start }(
    { indices.x / pixels, indices.y / pixels, indices.z / pixels });
  Matrix central;
  for (int i = 0; i < 3; ++i)
  {
    for (int j = i; j < 3; ++j)
    {
      central[i][j] = central[j][i] = sums[i][j] / pixels - shape.centroid[i] * shape.centroid[j];
    }
  }
  shape.principal = PrincipalAxes::Of(central, m_Dimension);
  AddProportions(shape);
  if (orientsBox)
  {
    OrientBox(shape, group);
  }
  return shape;
}

double
ShapeFinder::PerimeterOf(const Intercepts & intercepts) const
{
  const Spacing & spacing = m_Grid.spacing;
  const auto      countOf = [&](int direction) { return static_cast<double>(intercepts[direction]); };
  const auto      lengthOf = [&](int direction) {
    const Spacing step = spacing * Convert<double>(Int3{ direction & 1, direction >> 1 & 1, direction >> 2 });
    return (direction & (direction - 1)) == 0 ? step.x + step.y + step.z : std::sqrt(Dot(step, step));
  };
  if (m_Dimension == 2)
  {
    const double diagonal = spacing.x * spacing.y / lengthOf(3);
    return (spacing.y * countOf(1) / 2 + spacing.x * countOf(2) / 2 + diagonal * countOf(3) / 2) * (itk::Math::pi / 4);
  }

  // The shares of the unit sphere that lie nearest to an axis, to a face's diagonal and to the cube's.
  constexpr double axis = 0.04577789120476;
  constexpr double face = 0.03698062787608;
  constexpr double cube = 0.03519563978232;
  double           perimeter = 0;
  for (const auto & [direction, share] :
       { std::pair(1, axis), { 2, axis }, { 4, axis }, { 3, face }, { 5, face }, { 6, face }, { 7, cube } })
  {
    perimeter += Volume(spacing) / lengthOf(direction) * countOf(direction) / 2 * (share * 2);
  }
  return perimeter * 4;
}

} // namespace cudafilters::internal
