#ifndef itkCudaNans_h
#define itkCudaNans_h

#include "detail/itkCudaHostPixels.h"
#include "detail/itkCudaImageViews.h"
#include "itkImageRegionRange.h"

/** Internal. ITK's filters that sort pixels go wrong on a NaN. These functions give them an input without any. */
namespace cudafilters::internal
{
template <typename TImage>
constexpr bool MayHoldNan = HaveScalarViews<TImage> && std::is_floating_point_v<typename TImage::PixelType>;

template <typename TImage>
bool
HasNan(const TImage & image)
{
  return FindSpecialValues(ViewOf(image).CroppedTo(ToRegion(image.GetRequestedRegion()))).hasNan;
}

/** Calls `generate` while the filter's input is a copy of the pixels, each of which has passed through `change`. */
template <typename TFilter, typename TChange>
void
WithChangedInput(TFilter & filter, TChange change, const std::function<void()> & generate)
{
  using Image = typename TFilter::InputImageType;
  const typename Image::ConstPointer input = filter.GetInput();
  const auto                         copy = Image::New();
  copy->CopyInformation(input);
  copy->SetBufferedRegion(input->GetBufferedRegion());
  copy->SetRequestedRegion(input->GetRequestedRegion());
  copy->Allocate();
  const auto * pixels = input->GetBufferPointer();
  std::transform(pixels, pixels + input->GetBufferedRegion().GetNumberOfPixels(), copy->GetBufferPointer(), change);

  const OnExit restore([&] { filter.SetInput(input); });
  filter.SetInput(copy);
  generate();
}

/** For a filter of ranks, where the GPU sorts a NaN beyond the infinity of its sign. Any change of values that keeps
 * their order commutes with a rank. So one run finds where a NaN is picked, and another the numbers. */
template <typename TFilter>
void
GenerateRanks(TFilter & filter, const std::function<void()> & generate)
{
  using Pixel = typename TFilter::InputImageType::PixelType;
  using Output = typename TFilter::OutputImageType;
  if constexpr (MayHoldNan<typename TFilter::InputImageType> && HaveScalarViews<Output>)
  {
    if (HasNan(*filter.GetInput()))
    {
      const auto outputs = [&] { return itk::ImageRegionRange<Output>(*filter.GetOutput()); };
      WithChangedInput(
        filter, [](Pixel value) -> Pixel { return !std::isnan(value)    ? 1
                                                  : std::signbit(value) ? 0
                                                                        : 2; }, generate);
      const std::vector<std::uint8_t> picked(outputs().begin(), outputs().end());

      constexpr Pixel infinity = std::numeric_limits<Pixel>::infinity();
      WithChangedInput(
        filter, [=](Pixel value) { return std::isnan(value) ? std::copysign(infinity, value) : value; }, generate);
      auto next = picked.begin();
      for (auto && result : outputs())
      {
        if (*next++ != 1 && MayHoldNan<Output>)
        {
          result = std::copysign(std::numeric_limits<typename Output::PixelType>::quiet_NaN(), +result);
        }
      }
      return;
    }
  }
  generate();
}
} // namespace cudafilters::internal

#endif
