#ifndef itkCudaLabelObjects_h
#define itkCudaLabelObjects_h

#include "detail/itkCudaImageViews.h"
#include "itkHistogram.h"
#include "plans/itkCudaShapePlans.h"

/** Internal. Fills ITK's label objects with what the GPU has found. */
namespace cudafilters::internal
{
template <typename TObject>
void
SetShape(TObject & object, const LabelObjects & found, std::size_t number)
{
  constexpr unsigned int dimension = TObject::ImageDimension;
  using Vector = typename TObject::VectorType;
  using Place = typename TObject::CentroidType;

  const auto & [firstPixels, pixelsBefore] = found.runs;
  const LabelGroup & group = found.groups[number];
  for (std::size_t run = group.firstRun; run < std::size_t{ group.firstRun } + group.runs; ++run)
  {
    const Index first = IndexOf(firstPixels[run], found.grid.region);
    object.AddLine(ToImageRegion<dimension>({ first, first }).GetIndex(), pixelsBefore[run + 1] - pixelsBefore[run]);
  }

  const LabelShape & shape = found.shapes[number];
  object.SetNumberOfPixels(group.pixels);
  object.SetPhysicalSize(shape.volume);
  object.SetBoundingBox(ToImageRegion<dimension>(shape.box));
  object.SetCentroid(ToFixedArray<Place>(shape.centroid));
  object.SetNumberOfPixelsOnBorder(shape.pixelsOnBorder);
  object.SetPerimeterOnBorder(shape.perimeterOnBorder);
  object.SetPrincipalMoments(ToFixedArray<Vector>(shape.principal.moments));
  object.SetPrincipalAxes(ToItkMatrix<dimension>(shape.principal.axes));
  object.SetElongation(shape.elongation);
  object.SetFlatness(shape.flatness);
  object.SetEquivalentSphericalRadius(shape.sphereRadius);
  object.SetEquivalentSphericalPerimeter(shape.spherePerimeter);
  object.SetEquivalentEllipsoidDiameter(ToFixedArray<Vector>(shape.ellipsoidDiameters));
  object.SetPerimeter(shape.perimeter);
  object.SetRoundness(shape.roundness);
  object.SetPerimeterOnBorderRatio(shape.shareOnBorder);
  object.SetFeretDiameter(shape.diameter);
  object.SetOrientedBoundingBoxOrigin(ToFixedArray<Place>(shape.orientedOrigin));
  object.SetOrientedBoundingBoxSize(ToFixedArray<Vector>(shape.orientedSize));
}

template <typename THistogram>
typename THistogram::Pointer
ToHistogram(const std::vector<std::uint32_t> & counts, double lowerBound, double upperBound)
{
  typename THistogram::MeasurementVectorType lower(1, lowerBound);
  typename THistogram::MeasurementVectorType upper(1, upperBound);

  auto histogram = THistogram::New();
  histogram->SetMeasurementVectorSize(1);
  histogram->SetClipBinsAtEnds(false);
  histogram->Initialize(typename THistogram::SizeType(1, counts.size()), lower, upper);
  for (std::size_t bin = 0; bin < counts.size(); ++bin)
  {
    histogram->IncreaseFrequency(bin, counts[bin]);
  }
  return histogram;
}

template <typename TObject>
void
SetIntensities(TObject & object, const Intensities & found)
{
  constexpr unsigned int dimension = TObject::ImageDimension;
  object.SetMinimum(found.least);
  object.SetMaximum(found.most);
  object.SetMinimumIndex(ToImageRegion<dimension>({ found.leastIndex, {} }).GetIndex());
  object.SetMaximumIndex(ToImageRegion<dimension>({ found.mostIndex, {} }).GetIndex());
  object.SetSum(found.sum);
  object.SetMean(found.mean);
  object.SetMedian(found.median);
  object.SetVariance(found.variance);
  object.SetStandardDeviation(std::sqrt(found.variance));
  object.SetSkewness(found.skewness);
  object.SetKurtosis(found.kurtosis);
  object.SetCenterOfGravity(ToFixedArray<typename TObject::PointType>(found.center));
  object.SetWeightedPrincipalMoments(ToFixedArray<typename TObject::VectorType>(found.principal.moments));
  object.SetWeightedPrincipalAxes(ToItkMatrix<dimension>(found.principal.axes));
  object.SetWeightedElongation(found.elongation);
  object.SetWeightedFlatness(found.flatness);
}
} // namespace cudafilters::internal

#endif
