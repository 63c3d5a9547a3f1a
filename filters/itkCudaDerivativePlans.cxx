#include "itkCudaDerivativePlans.h"

namespace cudafilters::internal
{
namespace
{
Plan
Pass(const Plan & input, const GaussianScale & scale, int axis, int order)
{
  const RecursiveGaussianPass pass{
    static_cast<unsigned int>(axis), scale.sigma, static_cast<itk::GaussianOrderEnum>(order), scale.normalizeAcrossScale
  };
  return RecursiveGaussian(input, pass, PixelType::Float32);
}

/** Along all axes but these two. */
Plan
SmoothAcross(Plan plan, const GaussianScale & scale, int first, int second)
{
  for (int axis = 0; axis < scale.dimension; ++axis)
  {
    plan = axis == first || axis == second ? plan : Pass(plan, scale, axis, 0);
  }
  return plan;
}
} // namespace

Plans
DerivativeTerms(const Plan & input, const GaussianScale & scale, int order)
{
  DemandPlaneOrVolume(scale.dimension);
  Plans terms(scale.dimension);
  for (int axis = 0; axis < scale.dimension; ++axis)
  {
    terms[axis] = SmoothAcross(Pass(input, scale, axis, order), scale, axis, axis);
  }
  return terms;
}

Plans
SecondDerivativeTerms(const Plan & input, const GaussianScale & scale)
{
  const Plans diagonal = DerivativeTerms(input, scale, 2);
  Plans       terms;
  for (int row = 0; row < scale.dimension; ++row)
  {
    terms.push_back(diagonal[row]);
    const Plan slope = Pass(input, scale, row, 1);
    for (int column = row + 1; column < scale.dimension; ++column)
    {
      terms.push_back(SmoothAcross(Pass(slope, scale, column, 1), scale, row, column));
    }
  }
  return terms;
}
} // namespace cudafilters::internal
