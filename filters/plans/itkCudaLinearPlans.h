#ifndef itkCudaLinearPlans_h
#define itkCudaLinearPlans_h

#include "cuda/linear/Linear.h"

/** Internal. Means, Gaussians and convolutions. All coefficients come from ITK's own code. */
namespace cudafilters::internal
{
/** `variance` is in pixels. */
Weights
GaussianWeights(int axis, double variance, double maximumError, unsigned int maximumKernelWidth);

struct DiscreteGaussianRule
{
  Triple<double> variance;
  Triple<double> maximumError;
  unsigned int   maximumKernelWidth;
  /** The number of axes to blur along, from x on. */
  int  axes;
  bool usesSpacing;
};

struct RecursiveGaussianPass
{
  int    axis;
  double sigma;
  /** Of the derivative. */
  int  order;
  bool normalizeAcrossScale;
};

/** The order in which ITK's recursive smoothing takes some axes: the last one, and then the others. */
inline std::vector<int>
InSmoothingOrder(std::vector<int> axes)
{
  std::rotate(axes.begin(), axes.end() - (axes.empty() ? 0 : 1), axes.end());
  return axes;
}

/** The pixels of a convolution whose kernel lies inside the image. */
inline Region
ValidRegion(const Region & image, const Extent & kernelSize)
{
  const Extent above{ kernelSize.x / 2, kernelSize.y / 2, kernelSize.z / 2 };
  return { image.begin + kernelSize - above - Extent{ 1, 1, 1 }, image.end - above };
}

struct ConvolutionRule
{
  bool normalizes;
  /** Whether the output is only the ValidRegion. */
  bool   isValidOnly;
  Border border;
};

namespace plans
{
using internal::Correlate;
using internal::Noise;

inline Plan
Mean(const Plan & input, const Extent & radius, PixelType output)
{
  return internal::Mean(input, radius, WindowEdge::Clamp, output);
}

inline Plan
BoxMean(const Plan & input, const Extent & radius, PixelType output)
{
  return internal::Mean(input, radius, WindowEdge::Crop, output);
}

/** The first pass has one border, and the later ones another, whose constant is of the output's type. */
Plan
DiscreteGaussian(const Plan &                 input,
                 const DiscreteGaussianRule & rule,
                 const Border &               first,
                 const Border &               later,
                 PixelType                    output);

Plan
RecursiveGaussian(const Plan & input, const RecursiveGaussianPass & pass, PixelType output);

/** The result is `float`, which ITK keeps between its passes whatever the input is. */
Plan
SmoothingRecursiveGaussian(const Plan & input, int dimension, const Triple<double> & sigma, bool normalizeAcrossScale);

/** `kernel` holds the pixels of an image of this size. */
Plan
Convolution(const Plan &            input,
            const Extent &          size,
            std::vector<double>     kernel,
            const ConvolutionRule & rule,
            PixelType               output);
} // namespace plans
} // namespace cudafilters::internal

#endif
