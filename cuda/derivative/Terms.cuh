#ifndef cudafilters_Terms_cuh
#define cudafilters_Terms_cuh

#include "cuda/device/Pixels.cuh"

namespace cudafilters::internal
{
constexpr int MostTerms = 6;

struct Divisor
{
  double value;
  double inverse;

  explicit Divisor(double number = 1)
    : value(number)
    , inverse(1 / number)
  {}
};

/** A step's last inputs, each with the divisor that the spacing gives it. */
struct Terms
{
  int     count = 0;
  Divisor divisors[MostTerms];
  Pixels  images[MostTerms]{};

  Terms
  At(const Operands & operands) const
  {
    Terms placed = *this;
    for (int term = 0; term < count; ++term)
    {
      const int other = static_cast<int>(operands.otherInputs.size()) - count + term;
      placed.images[term] = Pixels(other < 0 ? operands.input : operands.otherInputs[other], operands.output);
    }
    return placed;
  }

  __device__ float
  operator()(int term, const Int3 & at) const
  {
    return __ldg(images[term].Row<float>(at.y, at.z) + at.x);
  }
};

inline int
DimensionOfHessian(std::size_t entries)
{
  return entries == MostTerms ? 3 : 2;
}

inline Terms
HessianTerms(const Plans & plans)
{
  const Spacing & spacing = plans.front()->spacing;
  Terms           terms;
  for (int row = 0; row < DimensionOfHessian(plans.size()); ++row)
  {
    for (int column = row; column < DimensionOfHessian(plans.size()); ++column)
    {
      terms.divisors[terms.count++] = Divisor(spacing[row] * spacing[column]);
    }
  }
  return terms;
}
} // namespace cudafilters::internal

#endif
