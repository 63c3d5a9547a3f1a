#ifndef itkCudaLinearPlans_h
#define itkCudaLinearPlans_h

#include "cuda/linear/Linear.h"
#include "itkCudaImageViews.h"
#include "itkRecursiveGaussianImageFilter.h"

/** Internal. The coefficients of the linear filters. All come from ITK's own code. */
namespace cudafilters::internal
{
/** `variance` is in pixels. */
Weights
GaussianWeights(int axis, double variance, double maximumError, unsigned int maximumKernelWidth);

/** The weights that convolve with a kernel image of this size: flipped, and odd in every size. */
Weights
ConvolutionWeights(const Extent & size, const std::vector<double> & kernel);

struct RecursiveGaussianPass
{
  unsigned int           axis;
  double                 sigma;
  itk::GaussianOrderEnum order;
  bool                   normalizeAcrossScale;
};

/** Throws GpuUnavailable where ITK throws, so that the CPU path raises ITK's own error. */
Plan
RecursiveGaussian(const Plan & input, const RecursiveGaussianPass & pass, PixelType type);

/** A pass along each axis, and each of `type`. */
Plan
SmoothingRecursiveGaussian(const Plan &           input,
                           int                    dimension,
                           const Triple<double> & sigma,
                           bool                   normalizeAcrossScale,
                           PixelType              type);

/** The pixels of a convolution whose kernel lies inside the image. */
inline Region
ValidRegion(const Region & image, const Extent & kernelSize)
{
  const Extent above{ kernelSize.x / 2, kernelSize.y / 2, kernelSize.z / 2 };
  return { image.begin + kernelSize - above - Extent{ 1, 1, 1 }, image.end - above };
}
} // namespace cudafilters::internal

#endif
