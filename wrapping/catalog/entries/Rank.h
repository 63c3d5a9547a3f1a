#ifndef cudafilters_entries_Rank_h
#define cudafilters_entries_Rank_h

#include "itkCudaBinaryMedianImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaRankImageFilter.h"
#include "wrapping/catalog/Filter.h"

namespace cudafilters::catalog::entry
{
struct Median : Filter
{
  Median()
    : Filter({ "Median", "median", "The median of a box", Gives::Selection, { key::Radius } })
  {}

  template <typename TImage>
  using Class = itk::CudaMedianImageFilter<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetRadius(call.Radius());
  }
};

struct BinaryMedian : Filter
{
  BinaryMedian()
    : Filter({ "BinaryMedian",
               "median",
               "",
               Gives::Selection,
               { key::Radius, key::Binary, key::Background },
               key::Binary.name })
  {}

  template <typename TImage>
  using Class = itk::CudaBinaryMedianImageFilter<TImage, TImage>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetRadius(call.Radius());
    filter.SetForegroundValue(call.PixelOr(key::Binary, filter.GetForegroundValue()));
    filter.SetBackgroundValue(call.PixelOr(key::Background, filter.GetBackgroundValue()));
  }
};

struct Rank : Filter
{
  Rank()
    : Filter({ "Rank",
               "rank",
               "Any quantile of a window",
               Gives::Selection,
               { key::Radius, key::Shape.Default("box"), key::Element, key::Rank } })
  {}

  template <typename TImage>
  using Class = itk::CudaRankImageFilter<TImage, TImage, itk::FlatStructuringElement<TImage::ImageDimension>>;

  template <typename TFilter, typename TCall>
  static void
  Apply(TFilter & filter, TCall & call)
  {
    filter.SetKernel(call.Element());
    filter.SetRank(static_cast<float>(call[key::Rank]));
  }
};

using Ranks = std::tuple<Median, BinaryMedian, Rank>;
} // namespace cudafilters::catalog::entry

#endif
