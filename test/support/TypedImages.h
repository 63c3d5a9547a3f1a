#ifndef cudafilters_test_TypedImages_h
#define cudafilters_test_TypedImages_h

#include "test/support/Test.h"
#include "wrapping/catalog/cpu/TypedCall.h"

namespace itk
{
/** The concept check of ITK's median asks for this operator, which its colour pixels lack. */
template <typename T, unsigned int VLength>
bool
operator<=(const FixedArray<T, VLength> & a, const FixedArray<T, VLength> & b)
{
  return !std::lexicographical_compare(b.begin(), b.end(), a.begin(), a.end());
}
} // namespace itk

/** For the tests of instantiations that the catalog lacks. */
namespace cudafilters::test
{
/** Copies the pixels. */
template <typename TImage>
AnyImage
AsAny(const TImage & typed)
{
  const View view = ViewOf(typed);
  AnyImage   image = AnyImage{ view.format, TImage::ImageDimension, view.region, GridOf(typed).spacing,
                               nullptr,     GridOf(typed).placement }
                       .Allocated();
  CopyOnHost(view, image.GetView());
  return image;
}

/** Runs a CUDA filter and its parent, each set up by `setUp`, and returns the former's result.
 * With a `reason`, expects the CPU path to run for it. */
template <typename TCuda, typename TSetUp>
AnyImage
ExpectParentsPixels(const AnyImage & input, TSetUp setUp, const std::string & reason = "")
{
  using Parent = typename TCuda::Superclass;
  const auto run = [&](Parent & filter) {
    filter.SetInput(ToItk<typename TCuda::InputImageType>(input));
    setUp(filter);
    filter.Update();
    return AsAny(*filter.GetOutput());
  };
  const auto cuda = TCuda::New();
  cuda->SetDeviceMode(reason.empty() ? DeviceMode::Gpu : DeviceMode::Auto);
  AnyImage result = run(*cuda);
  EXPECT_EQ(cuda->GetLastRun().ranOnGpu, reason.empty());
  EXPECT_PRED2(Contains, cuda->GetLastRun().detail, reason);
  EXPECT_TRUE(AreEqual(result, run(*Parent::New()))) << cuda->GetNameOfClass();
  return result;
}

template <typename TImage>
AnyImage
RandomImageFor(int channels = 1, Values values = Values::FullRange)
{
  return RandomImage({ PixelTypeOfImage<TImage>(), channels }, { 37, 22, TImage::ImageDimension == 3 ? 9 : 0 }, values);
}
} // namespace cudafilters::test

#endif
