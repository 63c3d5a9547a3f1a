#include "itkCudaChainImageFilter.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaMeanImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "test/support/TypedImages.h"

namespace cudafilters::test
{
namespace
{
using Rgb = itk::Image<itk::RGBPixel<std::uint8_t>, 2>;
using Rgba = itk::Image<itk::RGBAPixel<std::int16_t>, 2>;
using Vectors = itk::Image<itk::Vector<float, 3>, 3>;
using VectorImage = itk::VectorImage<std::int16_t, 2>;

const auto setRadius = [](auto & filter) { filter.SetRadius(2); };
const auto setSigma = [](auto & filter) { filter.SetSigma(1.5); };

TEST(Color, TheMedianOrdersWholePixels)
{
  for (const Values values : { Values::Labels, Values::FullRange })
  {
    ExpectParentsPixels<itk::CudaMedianImageFilter<Rgb, Rgb>>(RandomImageFor<Rgb>(3, values), setRadius);
    ExpectParentsPixels<itk::CudaMedianImageFilter<Rgba, Rgba>>(RandomImageFor<Rgba>(4, values), setRadius);
  }
}

TEST(Color, LinearFiltersGiveTheirParentsResult)
{
  ExpectParentsPixels<itk::CudaMeanImageFilter<Rgb, Rgb>>(RandomImageFor<Rgb>(3), setRadius);
  ExpectParentsPixels<itk::CudaMeanImageFilter<Vectors, Vectors>>(RandomImageFor<Vectors>(3), setRadius);
  ExpectParentsPixels<itk::CudaMeanImageFilter<VectorImage, VectorImage>>(RandomImageFor<VectorImage>(5), setRadius);
  ExpectParentsPixels<itk::CudaDiscreteGaussianImageFilter<Vectors>>(RandomImageFor<Vectors>(3), setSigma);
  ExpectParentsPixels<itk::CudaSmoothingRecursiveGaussianImageFilter<Vectors>>(RandomImageFor<Vectors>(3), setSigma);
  ExpectParentsPixels<itk::CudaSmoothingRecursiveGaussianImageFilter<VectorImage>>(RandomImageFor<VectorImage>(2),
                                                                                   setSigma);
}

template <typename TImage>
void
ExpectMedianPerChannel(int channels)
{
  using Chain = itk::CudaChainImageFilter<TImage>;
  using Channel = typename Chain::InputChannelImageType;
  const AnyImage input = RandomImageFor<TImage>(channels);
  for (const DeviceMode mode : { DeviceMode::Gpu, DeviceMode::Cpu })
  {
    const auto chain = Chain::New();
    chain->AddFilter(itk::CudaMedianImageFilter<Channel, Channel>::New());
    chain->SetInput(ToItk<TImage>(input));
    chain->SetDeviceMode(mode);
    chain->Update();
    EXPECT_TRUE(AreEqual(AsAny(*chain->GetOutput()), FilterWithItk({ Call("Median") }, input)));
  }
}

TEST(Color, AChainFiltersEachChannel)
{
  ExpectMedianPerChannel<Rgb>(3);
  ExpectMedianPerChannel<Rgba>(4);
  ExpectMedianPerChannel<Vectors>(3);
  ExpectMedianPerChannel<VectorImage>(7);
}
} // namespace
} // namespace cudafilters::test
