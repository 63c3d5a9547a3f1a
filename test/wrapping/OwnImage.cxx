// A program with an image class of its own. With an argument, it registers the CUDA filters for that class.
#include "itkCudaRegisterFilters.h"
#include "itkImageBufferRange.h"

#include <iostream>
#include <random>

class OwnImage : public itk::Image<float, 2>
{
public:
  using Self = OwnImage;
  using Pointer = itk::SmartPointer<Self>;
  using ConstPointer = itk::SmartPointer<const Self>;

  using ConstWeakPointer = itk::WeakPointer<const Self>;
  using NeighborhoodAccessorFunctorType = itk::NeighborhoodAccessorFunctor<Self>;

  itkNewMacro(Self);

  NeighborhoodAccessorFunctorType
  GetNeighborhoodAccessor() const
  {
    return {};
  }
};

/** Its buffer need not hold its pixels. */
class GuardedImage : public itk::Image<float, 2>
{
public:
  float *
  GetBufferPointer() override;
  const float *
  GetBufferPointer() const override;
};
static_assert(!cudafilters::internal::IsPlainImage<GuardedImage>);

namespace
{
template <template <typename...> class TFilter, typename TSetUp>
void
PrintHash(const OwnImage * input, TSetUp setUp)
{
  const auto filter = TFilter<OwnImage, OwnImage>::New();
  filter->SetInput(input);
  setUp(*filter);
  filter->Update();
  const OwnImage & image = *filter->GetOutput();
  const auto       bytes = sizeof(float) * image.GetBufferedRegion().GetNumberOfPixels();
  std::cout << std::hash<std::string_view>()({ reinterpret_cast<const char *>(image.GetBufferPointer()), bytes })
            << '\n';
}
} // namespace

int
main(int argc, char ** /*argv*/)
try
{
  if (argc > 1)
  {
    itk::RegisterCudaFiltersFor<OwnImage>();
  }
  const auto image = OwnImage::New();
  image->SetRegions(OwnImage::SizeType{ 40, 30 });
  image->Allocate();
  const itk::ImageBufferRange<OwnImage> pixels(*image);
  std::generate(pixels.begin(), pixels.end(), [random = std::minstd_rand()]() mutable { return random() % 4; });

  PrintHash<itk::MedianImageFilter>(image, [](auto & filter) { filter.SetRadius(2); });
  PrintHash<itk::SmoothingRecursiveGaussianImageFilter>(image, [](auto & filter) { filter.SetSigma(2); });
  PrintHash<itk::SignedMaurerDistanceMapImageFilter>(image, [](auto & /*filter*/) {});
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
