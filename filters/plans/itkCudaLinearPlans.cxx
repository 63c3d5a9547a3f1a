#include "plans/itkCudaLinearPlans.h"

#include "cuda/core/Errors.h"
#include "itkGaussianOperator.h"
#include "itkNormalizeToConstantImageFilter.h"
#include "itkRecursiveGaussianImageFilter.h"

#include <numeric>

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

/** On one thread, since the rounding of ITK's sum depends on their number. */
void
Normalize(std::vector<double> & kernel)
{
  using Line = itk::Image<double, 1>;
  const auto line = Line::New();
  line->SetRegions(Line::SizeType{ { kernel.size() } });
  line->GetPixelContainer()->SetImportPointer(kernel.data(), kernel.size());
  const auto normalize = itk::NormalizeToConstantImageFilter<Line, Line>::New();
  normalize->SetNumberOfWorkUnits(1);
  normalize->SetInput(line);
  normalize->Update();
  std::copy_n(normalize->GetOutput()->GetBufferPointer(), kernel.size(), kernel.begin());
}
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

Plan
plans::DiscreteGaussian(const Plan &                 input,
                        const DiscreteGaussianRule & rule,
                        const Border &               first,
                        const Border &               later,
                        PixelType                    output)
{
  std::vector<SeparablePass> passes;
  for (int axis = rule.axes - 1; axis >= 0; --axis)
  {
    const double spacing = rule.usesSpacing ? input->spacing[axis] : 1.0;
    const double variance = rule.variance[axis] / (spacing * spacing);
    passes.push_back({ GaussianWeights(axis, variance, rule.maximumError[axis], rule.maximumKernelWidth),
                       passes.empty() ? first : later });
  }
  return CorrelateInTurn(input, passes, output);
}

Plan
plans::Convolution(const Plan &            input,
                   const Extent &          size,
                   std::vector<double>     kernel,
                   const ConvolutionRule & rule,
                   PixelType               output)
{
  if (rule.normalizes)
  {
    Normalize(kernel);
  }

  // The weights of a correlation are the kernel flipped, and odd in every size.
  const Extent radius{ size.x / 2, size.y / 2, size.z / 2 };
  const Extent padded = WindowSize(radius);
  Weights      weights{ radius, std::vector<double>(Volume(padded)) };
  auto         value = kernel.begin();
  ForEachIndex({ {}, size }, [&](const Index & at) {
    weights.values.rbegin()[(at.z * padded.y + at.y) * padded.x + at.x] = *value++;
  });
  const Plan same = Correlate(input, weights, rule.border, output);
  return Crop(same, rule.isValidOnly ? ValidRegion(input->domain, size) : input->domain);
}

Plan
plans::RecursiveGaussian(const Plan & input, const RecursiveGaussianPass & pass, PixelType output)
{
  const int axis = pass.axis;
  if (axis < 0 || axis > 2 || input->domain.Size()[axis] < 4)
  {
    throw GpuUnavailable("a recursive Gaussian needs at least 4 pixels along each axis that it filters");
  }
  if (pass.sigma <= 0)
  {
    throw GpuUnavailable("sigma must be greater than zero");
  }

  const auto coefficients = RecursiveCoefficients::New();
  coefficients->SetSigma(pass.sigma);
  coefficients->SetOrder(static_cast<itk::GaussianOrderEnum>(pass.order));
  coefficients->SetNormalizeAcrossScale(pass.normalizeAcrossScale);
  coefficients->SetUp(input->spacing[axis]);
  return RecursiveFilter(input, axis, coefficients->Causal(), coefficients->Anticausal(), output);
}

Plan
plans::SmoothingRecursiveGaussian(const Plan &           input,
                                  int                    dimension,
                                  const Triple<double> & sigma,
                                  bool                   normalizeAcrossScale)
{
  std::vector<int> axes(dimension);
  std::iota(axes.begin(), axes.end(), 0);
  Plan plan = input;
  for (const int axis : InSmoothingOrder(axes))
  {
    plan = RecursiveGaussian(plan, { axis, sigma[axis], 0, normalizeAcrossScale }, PixelType::Float32);
  }
  return plan;
}
} // namespace cudafilters::internal
