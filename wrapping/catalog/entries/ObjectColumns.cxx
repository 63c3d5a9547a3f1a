#include "wrapping/catalog/entries/ObjectColumns.h"

#include "detail/itkCudaLabelMaps.h"
#include "itkShapeLabelObject.h"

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

template <unsigned int VDimension>
void
AddShapes(RowWriter & add, const LabelObjects & objects, bool findsPerimeters, bool orientsBoxes)
{
  using Map = itk::LabelMap<itk::ShapeLabelObject<std::uint32_t, VDimension>>;
  const auto map =
    ToLabelMap<Map>(objects, 0, orientsBoxes, findsPerimeters, [](std::size_t group) { return group + 1; });
  for (const auto & object : map->GetLabelObjects())
  {
    add.BeginRow();
    add("BoundingBox", object->GetBoundingBox().GetIndex(), object->GetBoundingBox().GetSize());
    add("Centroid", object->GetCentroid());
    add("Elongation", object->GetElongation());
    add("EquivalentEllipsoidDiameter", object->GetEquivalentEllipsoidDiameter());
    add("EquivalentSphericalPerimeter", object->GetEquivalentSphericalPerimeter());
    add("EquivalentSphericalRadius", object->GetEquivalentSphericalRadius());
    add("FeretDiameter", object->GetFeretDiameter());
    add("Flatness", object->GetFlatness());
    add("NumberOfPixels", object->GetNumberOfPixels());
    add("NumberOfPixelsOnBorder", object->GetNumberOfPixelsOnBorder());
    add("Perimeter", object->GetPerimeter());
    add("PerimeterOnBorder", object->GetPerimeterOnBorder());
    add("PerimeterOnBorderRatio", object->GetPerimeterOnBorderRatio());
    add("PhysicalSize", object->GetPhysicalSize());
    add("PrincipalAxes", ToMatrix(object->GetPrincipalAxes()));
    add("PrincipalMoments", object->GetPrincipalMoments());
    add("Roundness", object->GetRoundness());
    if (orientsBoxes)
    {
      add("OrientedBoundingBoxOrigin", object->GetOrientedBoundingBoxOrigin());
      add("OrientedBoundingBoxSize", object->GetOrientedBoundingBoxSize());
      for (const auto & vertex : object->GetOrientedBoundingBoxVertices())
      {
        add("OrientedBoundingBoxVertices", vertex);
      }
    }
  }
}
} // namespace

Measures
ColumnsOf(const LabelObjects & objects, PixelType labelType, const ShapeRule & rule, bool orientsBoxes, bool listsRuns)
{
  Measures  columns{ { "Labels", {} } };
  RowWriter shapes(columns, rule.dimension);
  (rule.dimension == 2 ? AddShapes<2> : AddShapes<3>)(shapes, objects, rule.findsPerimeter, orientsBoxes);

  RowWriter add(columns, rule.dimension);
  for (std::size_t i = 0; i < objects.groups.size(); ++i)
  {
    add.BeginRow();
    add("Labels", ToNumber(objects.groups[i].label, labelType));
    add("RunsOfLabel", objects.groups[i].firstRun, objects.groups[i].runs);
    if (!objects.intensities.empty())
    {
      const Intensities & found = objects.intensities[i];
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
      add("WeightedPrincipalAxes", found.principalAxes);
      add("WeightedPrincipalMoments", found.principalMoments);
    }
  }

  const auto & [firstPixels, pixelsBefore] = objects.runs;
  std::vector<Number> & runs = columns["Runs"];
  runs.reserve(listsRuns ? 2 * firstPixels.size() : 0);
  for (std::size_t run = 0; listsRuns && run < firstPixels.size(); ++run)
  {
    runs.push_back(firstPixels[run]);
    runs.push_back(pixelsBefore[run + 1] - pixelsBefore[run]);
  }
  return columns;
}
} // namespace cudafilters::catalog::entry
