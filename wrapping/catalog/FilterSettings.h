#ifndef cudafilters_FilterSettings_h
#define cudafilters_FilterSettings_h

#include "cuda/runtime/Copy.h"
#include "itkMathematicalMorphologyEnums.h"
#include "wrapping/catalog/AnyImage.h"

#include <array>
#include <optional>
#include <string_view>

namespace cudafilters::catalog
{
enum class Filter : std::uint8_t
{
  Median,
  BinaryMedian,
  Rank,
  Mean,
  BoxMean,
  Noise,
  DiscreteGaussian,
  RecursiveGaussian,
  SmoothingRecursiveGaussian,
  Convolution,
  NeighborhoodOperator,
  GrayscaleDilate,
  GrayscaleErode,
  GrayscaleMorphologicalOpening,
  GrayscaleMorphologicalClosing,
  WhiteTopHat,
  BlackTopHat,
  MorphologicalGradient,
  GrayscaleFunctionDilate,
  GrayscaleFunctionErode,
  BinaryDilate,
  BinaryErode,
  BinaryMorphologicalOpening,
  BinaryMorphologicalClosing
};

constexpr int FilterCount = static_cast<int>(Filter::BinaryMorphologicalClosing) + 1;

enum class Shape : std::uint8_t
{
  Ball,
  Box,
  Cross
};

/** The values of a kernel, in memory order. */
struct Kernel
{
  Extent              size;
  std::vector<double> values;
};

/** ITK's element of this shape. Making it can take longer than filtering with it. */
Kernel
MakeElement(Shape shape, const Extent & radius, int dimension);

/** The parameters of any filter, under ITK's names. Each filter reads only its own. */
struct FilterSettings
{
  Filter filter = Filter::Median;

  /** Of the window; or of the structuring element, which is a box unless there is a kernel. */
  Extent radius{ 1, 1, 1 };

  /** A structuring element (nonzero values are members), heights, or weights.
   * All but a convolution's must be odd in size. */
  std::optional<Kernel> kernel{};

  float rank = 0.5F;

  Triple<double>                sigma{ 1, 1, 1 };
  std::optional<Triple<double>> variance{}; ///< For the discrete Gaussian, instead of sigma.
  double                        maximumError = 0.01;
  unsigned int                  maximumKernelWidth = 32;
  unsigned int                  filterDimensionality = 3;
  bool                          useImageSpacing = true;
  unsigned int                  direction = 0;
  int                           order = 0;
  bool                          normalizeAcrossScale = false;

  bool normalize = false;
  bool validRegionOnly = false;

  /** Of the image's pixel type. Unset, they keep ITK's defaults. */
  std::optional<Border>     border{}; ///< Flat dilation and erosion take only its constant.
  std::optional<PixelValue> foreground{};
  std::optional<PixelValue> background{};

  std::optional<bool>                                        boundaryToForeground{};
  bool                                                       safeBorder = true;
  std::optional<itk::MathematicalMorphologyEnums::Algorithm> algorithm{};
};
} // namespace cudafilters::catalog

#endif
