// The medians and ranks. They have a module to themselves, so that the demo need not wait for the others.
#include "itkCudaBinaryMedianImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaRankImageFilter.h"
#include "wrapping/catalog/cpu/Family.h"

namespace cudafilters::catalog
{
namespace
{
template <typename TImage>
void
AddFamily(ItkClasses & classes)
{
  Add<itk::CudaMedianImageFilter<TImage, TImage>>(
    classes, "Median", [](auto & filter, auto & call) { filter.SetRadius(call.Radius()); });
  Add<itk::CudaBinaryMedianImageFilter<TImage, TImage>>(classes, "BinaryMedian", [](auto & filter, auto & call) {
    filter.SetRadius(call.Radius());
    filter.SetForegroundValue(call.PixelOr(key::Binary, filter.GetForegroundValue()));
    filter.SetBackgroundValue(call.PixelOr(key::Background, filter.GetBackgroundValue()));
  });
  Add<itk::CudaRankImageFilter<TImage, TImage>>(classes, "Rank", [](auto & filter, auto & call) {
    filter.SetKernel(call.Element());
    filter.SetRank(static_cast<float>(call[Key<double>("rank")]));
  });
}
} // namespace
} // namespace cudafilters::catalog
