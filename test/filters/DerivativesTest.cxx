#include "cuda/exact/Eigenvalues.h"
#include "itkCudaChainImageFilter.h"
#include "itkCudaGradientMagnitudeImageFilter.h"
#include "itkCudaGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkCudaHessianRecursiveGaussianImageFilter.h"
#include "itkCudaHessianToObjectnessMeasureImageFilter.h"
#include "itkCudaLaplacianRecursiveGaussianImageFilter.h"
#include "itkCudaUnsharpMaskImageFilter.h"
#include "itkMultiScaleHessianBasedMeasureImageFilter.h"
#include "test/support/TypedImages.h"

namespace cudafilters::test
{
namespace
{
template <typename T, unsigned int VDimension>
using Tensors = itk::Image<itk::SymmetricSecondRankTensor<T, VDimension>, VDimension>;

/** Ordinary ones, and those with ties, zeros, and entries that are tiny, huge or not finite. */
template <typename T>
T
TensorEntry(int kind, Random & random)
{
  using Limits = std::numeric_limits<T>;
  const auto plain = static_cast<T>(random.Real(-4, 4));
  switch (kind)
  {
    case 0:
      return static_cast<T>(random.Between(-2, 2));
    case 1:
      return std::ldexp(plain, random.Between(Limits::min_exponent, Limits::max_exponent - 3));
    case 2:
      return random.Among({ T{}, plain, plain * Limits::epsilon(), plain * std::sqrt(Limits::min()) });
    case 3:
      return random.Among({ T{}, T{}, T{}, plain, plain, plain, Limits::quiet_NaN(), plain * Limits::infinity() });
    default:
      return plain;
  }
}

template <typename T, unsigned int VDimension>
AnyImage
RandomTensors(std::int64_t rows)
{
  Random random;
  return ImageOf<T>(
    { 301, rows, VDimension == 3 ? 1 : 0 },
    [&](const Index & at, int) { return TensorEntry<T>(static_cast<int>(at.x % 7), random); },
    VDimension * (VDimension + 1) / 2);
}

template <typename T, unsigned int VDimension>
void
ExpectItksEigenvalues()
{
  using Matrix = itk::SymmetricSecondRankTensor<T, VDimension>;
  const itk::SymmetricEigenAnalysisFixedDimension<VDimension, Matrix, itk::FixedArray<T, VDimension>> solver;
  const AnyImage tensors = RandomTensors<T, VDimension>(500);
  for (std::int64_t i = 0; i < Volume(tensors.region.Size()); ++i)
  {
    itk::FixedArray<T, VDimension> expected;
    solver.ComputeEigenValues(tensors.Data<Matrix>()[i], expected);
    const auto actual = Eigenvalues<VDimension, T>(tensors.Data<Tensor<T, VDimension>>()[i]);
    const auto same = [](T a, T b) { return a == b || (std::isnan(a) && std::isnan(b)); };
    ASSERT_TRUE(std::equal(actual.begin(), actual.end(), expected.begin(), same))
      << tensors.Data<Matrix>()[i] << " has " << expected << ", not " << testing::PrintToString(actual);
  }
}

TEST(Eigenvalues, HaveItksBits)
{
  ExpectItksEigenvalues<double, 3>();
  ExpectItksEigenvalues<double, 2>();
  ExpectItksEigenvalues<float, 3>();
  ExpectItksEigenvalues<float, 2>();
}

template <typename T, unsigned int VDimension>
void
ExpectItksObjectness()
{
  using Cuda = itk::CudaHessianToObjectnessMeasureImageFilter<Tensors<T, VDimension>, itk::Image<double, VDimension>>;
  for (unsigned int kind = 0; kind < 4 * VDimension; ++kind)
  {
    ExpectParentsPixels<Cuda>(RandomTensors<T, VDimension>(40), [kind](auto & filter) {
      filter.SetObjectDimension(kind / 4);
      filter.SetBrightObject(kind % 2 == 0);
      filter.SetGamma(kind % 4 < 2 ? 3 : 0);
    });
  }
}

TEST(Objectness, OfAnyTensorsIsItks)
{
  ExpectItksObjectness<double, 3>();
  ExpectItksObjectness<double, 2>();
  ExpectItksObjectness<float, 3>();
  ExpectItksObjectness<float, 2>();
}

using ShortVolume = itk::Image<short, 3>;
using FloatVolume = itk::Image<float, 3>;
using Hessian = itk::CudaHessianRecursiveGaussianImageFilter<ShortVolume>;
using Objectness = itk::CudaHessianToObjectnessMeasureImageFilter<Hessian::OutputImageType, FloatVolume>;

AnyImage
UnevenShorts()
{
  AnyImage image = RandomImageFor<ShortVolume>(1, Values::Bytes);
  image.spacing = { 0.7, 1.1, 2.3 };
  return image;
}

TEST(Hessian, IsItksWholeAndInTiles)
{
  for (const std::size_t limit : { 0, 40'000 })
  {
    SetMemoryLimit(limit);
    ExpectParentsPixels<Hessian>(UnevenShorts(), [](auto & filter) { filter.SetSigma(1.7); });
    ExpectParentsPixels<itk::CudaHessianRecursiveGaussianImageFilter<itk::Image<double, 2>, Tensors<float, 2>>>(
      RandomImage({ PixelType::Float64 }, { 50, 31 }), [](auto & filter) { filter.SetNormalizeAcrossScale(true); });
  }
}

TEST(Hessian, StaysOnTheDeviceInAChain)
{
  const AnyImage input = UnevenShorts();
  const auto     chain = itk::CudaChainImageFilter<ShortVolume, FloatVolume>::New();
  chain->AddFilter(Hessian::New());
  chain->AddFilter(Objectness::New());
  chain->SetInput(ToItk<ShortVolume>(input));
  chain->Update();
  const AnyImage onGpu = AsAny(*chain->GetOutput());
  EXPECT_EQ(chain->GetLastRun().downloadedBytes, onGpu.GetView().Bytes());
  chain->SetDeviceMode(DeviceMode::Cpu);
  chain->Update();
  EXPECT_TRUE(AreEqual(onGpu, AsAny(*chain->GetOutput())));
}

TEST(Vesselness, IsItksMeasureOverScales)
{
  const auto objectness = Objectness::Superclass::New();
  objectness->SetScaleObjectnessMeasure(false);
  const auto scales =
    itk::MultiScaleHessianBasedMeasureImageFilter<ShortVolume, Hessian::OutputImageType, FloatVolume>::New();
  scales->SetInput(ToItk<ShortVolume>(UnevenShorts()));
  scales->SetHessianToMeasureFilter(objectness);
  scales->SetSigmaMinimum(1);
  scales->SetSigmaMaximum(2);
  scales->SetNumberOfSigmaSteps(3);
  scales->SetSigmaStepMethodToEquispaced();
  scales->Update();

  const auto [image, report, measures] = FilterOnDevice(
    { Call("Vesselness").Set(key::Scales, { { 1 }, { 1.5 }, { 2 } }) }, Converted(UnevenShorts(), PixelType::Float32));
  EXPECT_TRUE(AreEqual(image, AsAny(*scales->GetOutput())));
  EXPECT_EQ(report.downloadedBytes, image.GetView().Bytes());
}

TEST(Derivatives, TakeAndGiveOtherTypes)
{
  const auto asItIs = [](auto &) {};
  ExpectParentsPixels<itk::CudaGradientMagnitudeImageFilter<ShortVolume, ShortVolume>>(UnevenShorts(), asItIs);
  ExpectParentsPixels<itk::CudaGradientMagnitudeRecursiveGaussianImageFilter<ShortVolume, FloatVolume>>(UnevenShorts(),
                                                                                                        asItIs);
  ExpectParentsPixels<itk::CudaLaplacianRecursiveGaussianImageFilter<ShortVolume>>(UnevenShorts(), asItIs);
  ExpectParentsPixels<itk::CudaUnsharpMaskImageFilter<ShortVolume, FloatVolume, double>>(UnevenShorts(), asItIs);
  using Doubles = itk::Image<double, 2>;
  ExpectParentsPixels<itk::CudaUnsharpMaskImageFilter<Doubles>>(RandomImageFor<Doubles>(), asItIs);
}
} // namespace
} // namespace cudafilters::test
