#ifndef itkCudaLabelMaps_h
#define itkCudaLabelMaps_h

#include "detail/itkCudaImageViews.h"
#include "itkHistogram.h"
#include "itkShapeLabelMapFilter.h"
#include "plans/itkCudaShapePlans.h"

/** Internal. Makes ITK's label maps of what the GPU has found. */
namespace cudafilters::internal
{
/** `labelOf` gives the label of a group, by its number. What follows from an object's runs alone is left to ITK, as are
 * perimeters that `found` lacks. */
template <typename TLabelMap, typename TLabelOf>
typename TLabelMap::Pointer
ToLabelMap(const LabelObjects &          found,
           typename TLabelMap::LabelType background,
           bool                          orientsBoxes,
           bool                          findsPerimeters,
           TLabelOf                      labelOf)
{
  using Object = typename TLabelMap::LabelObjectType;
  constexpr unsigned int dimension = TLabelMap::ImageDimension;

  std::vector<typename Object::Pointer> objects(found.groups.size());
  const auto                            addRuns = [&](std::size_t number) {
    const auto & [firstPixels, pixelsBefore] = found.runs;
    const LabelGroup & group = found.groups[number];
    const auto &       object = objects[number] = Object::New();
    object->SetLabel(labelOf(number));
    for (std::size_t run = group.firstRun; run < std::size_t{ group.firstRun } + group.runs; ++run)
    {
      const Index first = IndexOf(firstPixels[run], found.grid.region);
      object->AddLine(ToImageRegion<dimension>({ first, first }).GetIndex(), pixelsBefore[run + 1] - pixelsBefore[run]);
    }
  };
  itk::MultiThreaderBase::New()->ParallelizeArray(0, objects.size(), addRuns, nullptr);

  const auto map = TLabelMap::New();
  Place(*map, found.grid);
  map->SetRegions(map->GetLargestPossibleRegion());
  map->SetBackgroundValue(background);
  std::for_each(objects.begin(), objects.end(), [&](const auto & object) { map->AddLabelObject(object); });

  const auto shapes = itk::ShapeLabelMapFilter<TLabelMap>::New();
  shapes->SetInput(map);
  shapes->SetComputePerimeter(findsPerimeters && found.perimeters.empty());
  shapes->SetComputeOrientedBoundingBox(orientsBoxes);
  shapes->Update();

  for (std::size_t i = 0; i < found.perimeters.size(); ++i)
  {
    objects[i]->SetPerimeter(found.perimeters[i]);
    objects[i]->SetRoundness(objects[i]->GetEquivalentSphericalPerimeter() / found.perimeters[i]);
    objects[i]->SetPerimeterOnBorderRatio(objects[i]->GetPerimeterOnBorder() / found.perimeters[i]);
  }
  for (std::size_t i = 0; i < found.diameters.size(); ++i)
  {
    objects[i]->SetFeretDiameter(found.diameters[i]);
  }
  return shapes->GetOutput();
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
  object.SetWeightedPrincipalMoments(ToFixedArray<typename TObject::VectorType>(found.principalMoments));
  object.SetWeightedPrincipalAxes(ToItkMatrix<dimension>(found.principalAxes));
  object.SetWeightedElongation(found.elongation);
  object.SetWeightedFlatness(found.flatness);
}
} // namespace cudafilters::internal

#endif
