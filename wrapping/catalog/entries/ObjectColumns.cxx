#include "wrapping/catalog/entries/ObjectColumns.h"

namespace cudafilters::catalog::entry
{
namespace
{
/** Adds to the columns in the same order for each label, so that it looks up each name only once. */
class RowWriter
{
public:
  RowWriter(Measures & columns, int dimension)
    : m_Columns(columns)
    , m_Dimension(dimension)
  {}

  void
  BeginRow()
  {
    m_Next = 0;
  }

  template <typename... TValues>
  void
  operator()(std::string_view name, const TValues &... values)
  {
    if (m_Next == m_InOrder.size())
    {
      m_InOrder.push_back(&m_Columns[name]);
    }
    (Add(*m_InOrder[m_Next], values), ...);
    ++m_Next;
  }

private:
  template <typename T>
  void
  Add(std::vector<Number> & column, const T & value) const
  {
    if constexpr (std::is_arithmetic_v<T>)
    {
      column.push_back(static_cast<Number>(value));
    }
    else if constexpr (std::is_same_v<T, Matrix>)
    {
      for (int row = 0; row < m_Dimension; ++row)
      {
        Add(column, Point{ value.x[row], value.y[row], value.z[row] });
      }
    }
    else
    {
      for (int axis = 0; axis < m_Dimension; ++axis)
      {
        Add(column, value[axis]);
      }
    }
  }

  Measures &                         m_Columns;
  int                                m_Dimension;
  std::vector<std::vector<Number> *> m_InOrder;
  std::size_t                        m_Next = 0;
};

void
AddShape(RowWriter & add, const LabelShape & shape, const ShapeRule & rule)
{
  add("BoundingBox", shape.box.begin, shape.box.Size());
  add("Centroid", shape.centroid);
  add("Elongation", shape.elongation);
  add("EquivalentEllipsoidDiameter", shape.ellipsoidDiameters);
  add("EquivalentSphericalPerimeter", shape.spherePerimeter);
  add("EquivalentSphericalRadius", shape.sphereRadius);
  add("FeretDiameter", shape.diameter);
  add("Flatness", shape.flatness);
  add("NumberOfPixelsOnBorder", shape.pixelsOnBorder);
  add("Perimeter", shape.perimeter);
  add("PerimeterOnBorder", shape.perimeterOnBorder);
  add("PerimeterOnBorderRatio", shape.shareOnBorder);
  add("PhysicalSize", shape.volume);
  add("PrincipalAxes", shape.principal.axes);
  add("PrincipalMoments", shape.principal.moments);
  add("Roundness", shape.roundness);
  if (!rule.orientsBoxes)
  {
    return;
  }
  add("OrientedBoundingBoxOrigin", shape.orientedOrigin);
  add("OrientedBoundingBoxSize", shape.orientedSize);
  for (int vertex = 0; vertex < 1 << rule.dimension; ++vertex)
  {
    const int   bits = vertex << (3 - rule.dimension);
    const Point offset = shape.orientedSize * Convert<double>(Int3{ bits >> 2, bits >> 1 & 1, bits & 1 });
    const auto & [x, y, z] = shape.principal.axes;
    add("OrientedBoundingBoxVertices", shape.orientedOrigin + Point{ Dot(x, offset), Dot(y, offset), Dot(z, offset) });
  }
}

void
AddIntensities(RowWriter & add, const Intensities & found)
{
  add("CenterOfGravity", found.center);
  add("Kurtosis", found.kurtosis);
  add("Maximum", found.most);
  add("MaximumIndex", found.mostIndex);
  add("Mean", found.mean);
  add("Median", found.median);
  add("Minimum", found.least);
  add("MinimumIndex", found.leastIndex);
  add("Skewness", found.skewness);
  add("StandardDeviation", std::sqrt(found.variance));
  add("Sum", found.sum);
  add("Variance", found.variance);
  add("WeightedElongation", found.elongation);
  add("WeightedFlatness", found.flatness);
  add("WeightedPrincipalAxes", found.principal.axes);
  add("WeightedPrincipalMoments", found.principal.moments);
}
} // namespace

Measures
ColumnsOf(const LabelObjects & objects, PixelType labelType, const ShapeRule & rule)
{
  Measures  columns{ { "Labels", {} } };
  RowWriter add(columns, rule.dimension);
  for (std::size_t i = 0; i < objects.groups.size(); ++i)
  {
    add.BeginRow();
    add("Labels", ToNumber(objects.groups[i].label, labelType));
    add("NumberOfPixels", objects.groups[i].pixels);
    add("RunsOfLabel", objects.groups[i].firstRun, objects.groups[i].runs);
    AddShape(add, objects.shapes[i], rule);
    if (!objects.intensities.empty())
    {
      AddIntensities(add, objects.intensities[i]);
    }
  }
  return columns;
}
} // namespace cudafilters::catalog::entry
