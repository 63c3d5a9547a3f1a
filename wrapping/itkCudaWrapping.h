#ifndef itkCudaWrapping_h
#define itkCudaWrapping_h

#ifndef ITK_WRAPPING_PARSER
#include "itkCudaChainImageFilter.h"
#include "wrapping/catalog/AllFilters.h"
#else

// SWIG needs every base class wrapped, and ours are internal. So its parser gets this outline, in which each filter
// derives straight from its parent. The code that SWIG writes is compiled against the real classes.
#include "itkBinaryDilateImageFilter.h"
#include "itkBinaryErodeImageFilter.h"
#include "itkBinaryMedianImageFilter.h"
#include "itkBinaryMorphologicalClosingImageFilter.h"
#include "itkBinaryMorphologicalOpeningImageFilter.h"
#include "itkBlackTopHatImageFilter.h"
#include "itkBoxMeanImageFilter.h"
#include "itkConvolutionImageFilter.h"
#include "itkDiscreteGaussianImageFilter.h"
#include "itkGrayscaleDilateImageFilter.h"
#include "itkGrayscaleErodeImageFilter.h"
#include "itkGrayscaleFunctionDilateImageFilter.h"
#include "itkGrayscaleFunctionErodeImageFilter.h"
#include "itkGrayscaleMorphologicalClosingImageFilter.h"
#include "itkGrayscaleMorphologicalOpeningImageFilter.h"
#include "itkMeanImageFilter.h"
#include "itkMedianImageFilter.h"
#include "itkMorphologicalGradientImageFilter.h"
#include "itkNeighborhoodOperatorImageFilter.h"
#include "itkNoiseImageFilter.h"
#include "itkRankImageFilter.h"
#include "itkRecursiveGaussianImageFilter.h"
#include "itkSmoothingRecursiveGaussianImageFilter.h"
#include "itkWhiteTopHatImageFilter.h"

#include "itkFlatStructuringElement.h"

#define CUDAFILTERS_OUTLINE_MEMBERS(Class)                                                                             \
public:                                                                                                                \
  static SmartPointer<Class> New();                                                                                    \
  void                       SetDeviceMode(const std::string & name);                                                  \
  std::string                DescribeLastRun() const;                                                                  \
                                                                                                                       \
protected:                                                                                                             \
  Class();                                                                                                             \
  ~Class() override;                                                                                                   \
                                                                                                                       \
public:                                                                                                                \
  Class(const Class &) = delete;                                                                                       \
  using Pointer = SmartPointer<Class>

#define CUDAFILTERS_OUTLINE(name)                                                                                      \
  template <typename TInput, typename TOutput>                                                                         \
  class Cuda##name##ImageFilter : public name##ImageFilter<TInput, TOutput>                                            \
  {                                                                                                                    \
    CUDAFILTERS_OUTLINE_MEMBERS(Cuda##name##ImageFilter);                                                              \
  }

#define CUDAFILTERS_OUTLINE_WITH_KERNEL(name)                                                                          \
  template <typename TInput, typename TOutput, typename TKernel>                                                       \
  class Cuda##name##ImageFilter : public name##ImageFilter<TInput, TOutput, TKernel>                                   \
  {                                                                                                                    \
    CUDAFILTERS_OUTLINE_MEMBERS(Cuda##name##ImageFilter);                                                              \
  }

namespace itk
{
CUDAFILTERS_OUTLINE(BinaryMedian);
CUDAFILTERS_OUTLINE(BoxMean);
CUDAFILTERS_OUTLINE(Convolution);
CUDAFILTERS_OUTLINE(DiscreteGaussian);
CUDAFILTERS_OUTLINE(Mean);
CUDAFILTERS_OUTLINE(Median);
CUDAFILTERS_OUTLINE(Noise);
CUDAFILTERS_OUTLINE(RecursiveGaussian);
CUDAFILTERS_OUTLINE(SmoothingRecursiveGaussian);

CUDAFILTERS_OUTLINE_WITH_KERNEL(BinaryDilate);
CUDAFILTERS_OUTLINE_WITH_KERNEL(BinaryErode);
CUDAFILTERS_OUTLINE_WITH_KERNEL(BinaryMorphologicalClosing);
CUDAFILTERS_OUTLINE_WITH_KERNEL(BinaryMorphologicalOpening);
CUDAFILTERS_OUTLINE_WITH_KERNEL(BlackTopHat);
CUDAFILTERS_OUTLINE_WITH_KERNEL(GrayscaleDilate);
CUDAFILTERS_OUTLINE_WITH_KERNEL(GrayscaleErode);
CUDAFILTERS_OUTLINE_WITH_KERNEL(GrayscaleFunctionDilate);
CUDAFILTERS_OUTLINE_WITH_KERNEL(GrayscaleFunctionErode);
CUDAFILTERS_OUTLINE_WITH_KERNEL(GrayscaleMorphologicalClosing);
CUDAFILTERS_OUTLINE_WITH_KERNEL(GrayscaleMorphologicalOpening);
CUDAFILTERS_OUTLINE_WITH_KERNEL(MorphologicalGradient);
CUDAFILTERS_OUTLINE_WITH_KERNEL(NeighborhoodOperator);
CUDAFILTERS_OUTLINE_WITH_KERNEL(Rank);
CUDAFILTERS_OUTLINE_WITH_KERNEL(WhiteTopHat);

template <typename TInput, typename TOutput>
class CudaChainImageFilter : public ImageToImageFilter<TInput, TOutput>
{
  CUDAFILTERS_OUTLINE_MEMBERS(CudaChainImageFilter);
  void
  AddProcessObject(ProcessObject * filter);
  void
  ClearFilters();
  SizeValueType
  GetNumberOfFilters() const;
};
} // namespace itk

#endif
#endif
