// Filters whose input and output differ in type, and structuring elements of other classes.
#include "itkBinaryBallStructuringElement.h"
#include "itkCudaBinaryContourImageFilter.h"
#include "itkCudaBinaryErodeImageFilter.h"
#include "itkCudaConnectedComponentImageFilter.h"
#include "itkCudaConnectedThresholdImageFilter.h"
#include "itkCudaConvolutionImageFilter.h"
#include "itkCudaDiscreteGaussianImageFilter.h"
#include "itkCudaGrayscaleDilateImageFilter.h"
#include "itkCudaGrayscaleErodeImageFilter.h"
#include "itkCudaLabelContourImageFilter.h"
#include "itkCudaMeanImageFilter.h"
#include "itkCudaMedianImageFilter.h"
#include "itkCudaMorphologicalGradientImageFilter.h"
#include "itkCudaRelabelComponentImageFilter.h"
#include "itkCudaRescaleIntensityImageFilter.h"
#include "itkCudaSignedMaurerDistanceMapImageFilter.h"
#include "itkCudaSmoothingRecursiveGaussianImageFilter.h"
#include "itkCudaWhiteTopHatImageFilter.h"
#include "test/support/TypedImages.h"

namespace cudafilters::test
{
namespace
{
using Bytes = itk::Image<std::uint8_t, 2>;
using Shorts = itk::Image<std::int16_t, 2>;
using Floats = itk::Image<float, 2>;
using FlatElement = itk::FlatStructuringElement<2>;

template <typename TCuda, typename TSetUp>
void
Check(TSetUp setUp, Values values = Values::FullRange)
{
  ExpectParentsPixels<TCuda>(RandomImageFor<typename TCuda::InputImageType>(1, values), setUp);
}

const auto radiusTwo = [](auto & filter) { filter.SetRadius(2); };
const auto ball = [](auto & filter) { filter.SetKernel(FlatElement::Ball({ 3, 2 })); };

TEST(MixedTypes, MedianAndMean)
{
  Check<itk::CudaMedianImageFilter<Shorts, Floats>>(radiusTwo);
  Check<itk::CudaMedianImageFilter<Floats, Bytes>>(radiusTwo);
  Check<itk::CudaMeanImageFilter<Bytes, Floats>>(radiusTwo);
  Check<itk::CudaMeanImageFilter<Floats, Shorts>>(radiusTwo);
  Check<itk::CudaMedianImageFilter<itk::Image<long long, 3>, itk::Image<char, 3>>>(radiusTwo);
}

TEST(MixedTypes, RescaleToTheWholeRangeOfTheOutput)
{
  const auto defaults = [](auto & /*filter*/) {};
  Check<itk::CudaRescaleIntensityImageFilter<Floats, Bytes>>(defaults);
  Check<itk::CudaRescaleIntensityImageFilter<Shorts, Floats>>(defaults);
  Check<itk::CudaRescaleIntensityImageFilter<Bytes, itk::Image<std::int64_t, 2>>>(defaults);
}

/** Patches of these values. */
AnyImage
PatchesOf(const std::vector<float> & values)
{
  const AnyImage labels = RandomImage({ PixelType::UInt8 }, { 37, 22 });
  AnyImage       image = NewImage({ PixelType::Float32 }, { 111, 66 });
  ForEachIndex(image.region, [&](const Index & at) {
    image.Data<float>()[at.y * 111 + at.x] =
      values[labels.Data<std::uint8_t>()[at.y / 3 * 37 + at.x / 3] % values.size()];
  });
  return image;
}

TEST(MixedTypes, MasksOfReals)
{
  constexpr float step = std::numeric_limits<float>::epsilon();
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  const AnyImage  image = PatchesOf(
    { 0, 0, -0.0F, 1, 1, 1 + 4 * step, 1 + 5 * step, 1 - 2 * step, 1 - 3 * step, step / 11, step / 9, -3, nan });
  for (const bool isFull : { false, true })
  {
    const auto connected = [=](auto & filter) { filter.SetFullyConnected(isFull); };
    ExpectParentsPixels<itk::CudaConnectedComponentImageFilter<Floats, itk::Image<std::uint64_t, 2>>>(image, connected);
    for (const float value : { 1.0F, 0.0F, std::numeric_limits<float>::max() })
    {
      ExpectParentsPixels<itk::CudaBinaryContourImageFilter<Floats, Floats>>(image, [=](auto & filter) {
        connected(filter);
        filter.SetForegroundValue(value);
        filter.SetBackgroundValue(-0.5F);
      });
    }
  }
  ExpectParentsPixels<itk::CudaSignedMaurerDistanceMapImageFilter<Floats, Floats>>(image, [](auto & /*filter*/) {});
}

TEST(SecondUpdate, ConnectedThresholdForgetsItsLastRegion)
{
  for (const DeviceMode mode : { DeviceMode::Gpu, DeviceMode::Cpu })
  {
    const auto filter = itk::CudaConnectedThresholdImageFilter<Bytes, Bytes>::New();
    filter->SetDeviceMode(mode);
    filter->SetInput(ToItk<Bytes>(ImageOf<std::uint8_t>({ 3, 1 }, [](const Index & at, int) { return at.x == 1; })));
    filter->SetUpper(0);
    for (const itk::IndexValueType x : { 0, 2 })
    {
      filter->SetSeed({ x, 0 });
      filter->Update();
    }
    EXPECT_EQ(PixelsOf<std::uint8_t>(AsAny(*filter->GetOutput())), (std::vector<std::uint8_t>{ 0, 0, 1 }));
  }
}

TEST(MixedTypes, LabelsOfReals)
{
  const AnyImage image = PatchesOf({ 0, -0.5F, 0.5F, 1, 1.25F, 2, 3, 3e9F, 9e18F });
  for (const float background : { 0.0F, 2.0F, -1.0F, std::numeric_limits<float>::lowest() })
  {
    ExpectParentsPixels<itk::CudaLabelContourImageFilter<Floats, Floats>>(
      image, [=](auto & filter) { filter.SetBackgroundValue(background); });
  }
  ExpectParentsPixels<itk::CudaLabelContourImageFilter<Floats, Floats>>(
    image, [](auto & filter) { filter.SetBackgroundValue(0.5F); }, "no label");
  Check<itk::CudaRelabelComponentImageFilter<Shorts, Floats>>([](auto & filter) { filter.SetMinimumObjectSize(2); },
                                                              Values::Bytes);
}

TEST(MixedTypes, Gaussians)
{
  const auto sigma = [](auto & filter) { filter.SetSigma(1.5); };
  Check<itk::CudaDiscreteGaussianImageFilter<Shorts, Floats>>(sigma);
  Check<itk::CudaDiscreteGaussianImageFilter<itk::Image<float, 3>, itk::Image<std::int16_t, 3>>>(sigma);
  Check<itk::CudaSmoothingRecursiveGaussianImageFilter<Shorts, itk::Image<double, 2>>>(sigma);
}

TEST(MixedTypes, Convolution)
{
  const auto kernel = ToItk<Bytes>(RandomImage({ PixelType::UInt8 }, { 4, 3 }));
  for (const bool normalize : { false, true })
  {
    Check<itk::CudaConvolutionImageFilter<Shorts, Bytes, Floats>>([&](auto & filter) {
      filter.SetKernelImage(kernel);
      filter.SetNormalize(normalize);
    });
  }
}

TEST(MixedTypes, GrayscaleMorphology)
{
  Check<itk::CudaGrayscaleDilateImageFilter<Shorts, Floats, FlatElement>>(ball);
  Check<itk::CudaGrayscaleDilateImageFilter<Shorts, Floats, FlatElement>>(radiusTwo);
  Check<itk::CudaWhiteTopHatImageFilter<Shorts, Floats, FlatElement>>(ball);
}

TEST(MixedTypes, TheGradientWrapsOnlyWhereItksAlgorithmDoes)
{
  using Algorithm = itk::MathematicalMorphologyEnums::Algorithm;
  for (const Algorithm algorithm : { Algorithm::BASIC, Algorithm::HISTO, Algorithm::ANCHOR })
  {
    Check<itk::CudaMorphologicalGradientImageFilter<Shorts, Floats, FlatElement>>([algorithm](auto & filter) {
      filter.SetRadius(2);
      filter.SetAlgorithm(algorithm);
    });
  }
}

TEST(MixedTypes, BinaryErosionByABallOfPixels)
{
  using Ball = itk::BinaryBallStructuringElement<std::int16_t, 2>;
  const auto setUp = [](auto & filter) {
    Ball element;
    element.SetRadius(2);
    element.CreateStructuringElement();
    filter.SetKernel(element);
    filter.SetForegroundValue(1);
  };
  Check<itk::CudaBinaryErodeImageFilter<Shorts, Bytes, Ball>>(setUp, Values::Labels);
}

TEST(MixedTypes, ErosionByAnAsymmetricNeighborhood)
{
  using Element = itk::Neighborhood<bool, 2>;
  Check<itk::CudaGrayscaleErodeImageFilter<Shorts, Bytes, Element>>([](auto & filter) {
    Element element;
    element.SetRadius(2);
    std::fill(element.Begin(), element.End(), false);
    element[0] = element[1] = element[8] = true;
    filter.SetKernel(element);
  });
}
} // namespace
} // namespace cudafilters::test
