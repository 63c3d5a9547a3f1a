#include "itkCudaLinearPlans.h"

#include "itkGaussianOperator.h"

namespace cudafilters::internal
{
namespace
{
/** Opens up the coefficients that ITK computes in protected members. */
class RecursiveCoefficients : public itk::RecursiveGaussianImageFilter<itk::Image<double, 1>>
{
public:
  using Pointer = itk::SmartPointer<RecursiveCoefficients>;
  using Self = RecursiveCoefficients;

  itkFactorylessNewMacro(Self);

  using RecursiveGaussianImageFilter::SetUp;

  Recursion
  Causal() const
  {
    return { { m_N0, m_N1, m_N2, m_N3 }, { m_D1, m_D2, m_D3, m_D4 }, { m_BN1, m_BN2, m_BN3, m_BN4 } };
  }

  Recursion
  Anticausal() const
  {
    return { { m_M1, m_M2, m_M3, m_M4 }, { m_D1, m_D2, m_D3, m_D4 }, { m_BM1, m_BM2, m_BM3, m_BM4 } };
  }
};
} // namespace

Weights
GaussianWeights(int axis, double variance, double maximumError, unsigned int maximumKernelWidth)
{
  itk::GaussianOperator<double, 1> taps;
  taps.SetMaximumError(maximumError);
  taps.SetMaximumKernelWidth(maximumKernelWidth);
  taps.SetVariance(variance);
  taps.CreateDirectional();
  if (!std::isfinite(taps.GetCenterValue()))
  {
    itkGenericExceptionMacro(<< "A discrete Gaussian's weights overflow at a sigma of " << std::sqrt(variance)
                             << " pixels; use SmoothingRecursiveGaussianImageFilter beyond 26.");
  }

  Weights weights{ {}, { taps.Begin(), taps.End() } };
  weights.radius[axis] = static_cast<std::int64_t>(taps.GetRadius(0));
  return weights;
}

Weights
ConvolutionWeights(const Extent & size, const std::vector<double> & kernel)
{
  const Extent radius{ size.x / 2, size.y / 2, size.z / 2 };
  const Extent padded = WindowSize(radius);
  Weights      weights{ radius, std::vector<double>(Volume(padded)) };
  auto         value = kernel.begin();
  ForEachIndex({ {}, size }, [&](const Index & at) {
    weights.values.rbegin()[(at.z * padded.y + at.y) * padded.x + at.x] = *value++;
  });
  return weights;
}

Plan
RecursiveGaussian(const Plan & input, const RecursiveGaussianPass & pass, PixelType type)
{
  const auto axis = static_cast<int>(pass.axis);
  if (pass.axis > 2 || input->domain.Size()[axis] < 4)
  {
    throw GpuUnavailable("a recursive Gaussian needs at least 4 pixels along each axis that it filters");
  }
  if (pass.sigma <= 0)
  {
    throw GpuUnavailable("sigma must be greater than zero");
  }

  const auto coefficients = RecursiveCoefficients::New();
  coefficients->SetSigma(pass.sigma);
  coefficients->SetOrder(pass.order);
  coefficients->SetNormalizeAcrossScale(pass.normalizeAcrossScale);
  coefficients->SetUp(input->spacing[axis]);
  return RecursiveFilter(input, axis, coefficients->Causal(), coefficients->Anticausal(), type);
}

Plan
SmoothingRecursiveGaussian(const Plan &           input,
                           int                    dimension,
                           const Triple<double> & sigma,
                           bool                   normalizeAcrossScale,
                           PixelType              type)
{
  Plan plan = input;
  for (int pass = 0; pass < dimension; ++pass)
  {
    const int axis = (pass + dimension - 1) % dimension; // ITK takes the last axis first.
    plan = RecursiveGaussian(
      plan,
      { static_cast<unsigned int>(axis), sigma[axis], itk::GaussianOrderEnum::ZeroOrder, normalizeAcrossScale },
      type);
  }
  return plan;
}
} // namespace cudafilters::internal
