#ifndef itkCudaShapes_h
#define itkCudaShapes_h

#include "cuda/measure/LabelSession.h"

/** Internal. The attributes of ITK's ShapeLabelObject, with its roundings. */
namespace cudafilters::internal
{
/** The place of a pixel, from its number in memory order. */
inline Index
IndexOf(std::int64_t pixel, const Region & region)
{
  const Extent size = region.Size();
  return region.begin + Index{ pixel % size.x, pixel / size.x % size.y, pixel / (size.x * size.y) };
}

struct PrincipalAxes
{
  /** In ascending order. */
  Point moments;
  /** The axes are its rows, and are right-handed. */
  Matrix axes;

  /** `central` is symmetric. */
  static PrincipalAxes
  Of(const Matrix & central, int dimension);
};

struct LabelShape
{
  Region        box;
  Point         centroid;
  PrincipalAxes principal;
  Point         ellipsoidDiameters;
  std::uint64_t pixelsOnBorder;
  double        volume, perimeterOnBorder, sphereRadius, spherePerimeter, elongation, flatness;

  // These stay zero unless they are asked for.
  double perimeter, roundness, shareOnBorder, diameter;
  Point  orientedOrigin, orientedSize;

  void
  SetPerimeter(double length)
  {
    perimeter = length;
    roundness = spherePerimeter / length;
    shareOnBorder = perimeterOnBorder / length;
  }
};

/** Finds what follows from an object's runs alone. */
class ShapeFinder
{
public:
  ShapeFinder(const Grid & grid, int dimension, const LabelRuns & runs);

  LabelShape
  ShapeOf(const LabelGroup & group, bool orientsBox) const;

  /** Crofton's formula, with ITK's weights. See Lehmann and Legland, "Efficient N-dimensional surface estimation using
   * Crofton formula and run-length encoding", 2012. */
  double
  PerimeterOf(const Intercepts & intercepts) const;

private:
  template <typename TVisit>
  void
  ForEachRun(const LabelGroup & group, TVisit visit) const;

  void
  AddBorder(LabelShape & shape, const Index & first, std::int64_t length) const;

  void
  AddSecondMoments(Matrix & sums, const Index & first, std::int64_t length) const;

  void
  AddProportions(LabelShape & shape) const;

  void
  OrientBox(LabelShape & shape, const LabelGroup & group) const;

  Grid              m_Grid;
  int               m_Dimension;
  AffineStep        m_ToPoints;
  const LabelRuns & m_Runs;
};
} // namespace cudafilters::internal

#endif
