#ifndef itkCudaWrapping_h
#define itkCudaWrapping_h

#ifndef ITK_WRAPPING_PARSER
#include "itkCudaCastImageFilter.h"
#include "itkCudaChainImageFilter.h"
#include "itkCudaHessianRecursiveGaussianImageFilter.h"
#include "itkCudaHessianToObjectnessMeasureImageFilter.h"
#include "wrapping/catalog/entries/Entries.h"
#else

// SWIG needs every base class wrapped, and ours are internal. So its parser gets this outline, in which each filter
// derives straight from its parent. The code that SWIG writes is compiled against the real classes.
#include "itkBilateralImageFilter.h"
#include "itkBinaryContourImageFilter.h"
#include "itkBinaryDilateImageFilter.h"
#include "itkBinaryErodeImageFilter.h"
#include "itkBinaryFillholeImageFilter.h"
#include "itkBinaryMedianImageFilter.h"
#include "itkBinaryMorphologicalClosingImageFilter.h"
#include "itkBinaryMorphologicalOpeningImageFilter.h"
#include "itkBinaryReconstructionByDilationImageFilter.h"
#include "itkBinaryThresholdImageFilter.h"
#include "itkBlackTopHatImageFilter.h"
#include "itkBoxMeanImageFilter.h"
#include "itkCastImageFilter.h"
#include "itkClampImageFilter.h"
#include "itkClosingByReconstructionImageFilter.h"
#include "itkConnectedComponentImageFilter.h"
#include "itkConnectedThresholdImageFilter.h"
#include "itkConvolutionImageFilter.h"
#include "itkCurvatureAnisotropicDiffusionImageFilter.h"
#include "itkCurvatureFlowImageFilter.h"
#include "itkDiscreteGaussianImageFilter.h"
#include "itkGradientAnisotropicDiffusionImageFilter.h"
#include "itkGradientMagnitudeImageFilter.h"
#include "itkGradientMagnitudeRecursiveGaussianImageFilter.h"
#include "itkGrayscaleDilateImageFilter.h"
#include "itkGrayscaleErodeImageFilter.h"
#include "itkGrayscaleFillholeImageFilter.h"
#include "itkGrayscaleFunctionDilateImageFilter.h"
#include "itkGrayscaleFunctionErodeImageFilter.h"
#include "itkGrayscaleMorphologicalClosingImageFilter.h"
#include "itkGrayscaleMorphologicalOpeningImageFilter.h"
#include "itkHMaximaImageFilter.h"
#include "itkHMinimaImageFilter.h"
#include "itkHessianRecursiveGaussianImageFilter.h"
#include "itkHessianToObjectnessMeasureImageFilter.h"
#include "itkLabelContourImageFilter.h"
#include "itkLaplacianRecursiveGaussianImageFilter.h"
#include "itkMaskImageFilter.h"
#include "itkMeanImageFilter.h"
#include "itkMedianImageFilter.h"
#include "itkMorphologicalGradientImageFilter.h"
#include "itkMorphologicalWatershedFromMarkersImageFilter.h"
#include "itkMorphologicalWatershedImageFilter.h"
#include "itkNeighborhoodOperatorImageFilter.h"
#include "itkNoiseImageFilter.h"
#include "itkOpeningByReconstructionImageFilter.h"
#include "itkOtsuThresholdImageFilter.h"
#include "itkRankImageFilter.h"
#include "itkReconstructionByDilationImageFilter.h"
#include "itkReconstructionByErosionImageFilter.h"
#include "itkRecursiveGaussianImageFilter.h"
#include "itkRegionalMaximaImageFilter.h"
#include "itkRegionalMinimaImageFilter.h"
#include "itkRelabelComponentImageFilter.h"
#include "itkResampleImageFilter.h"
#include "itkSignedMaurerDistanceMapImageFilter.h"
#include "itkSmoothingRecursiveGaussianImageFilter.h"
#include "itkUnsharpMaskImageFilter.h"
#include "itkValuedRegionalMaximaImageFilter.h"
#include "itkValuedRegionalMinimaImageFilter.h"
#include "itkWhiteTopHatImageFilter.h"

#include "itkFlatStructuringElement.h"
#if __has_include("itkObjectnessMeasureImageFilter.h")
#include "itkObjectnessMeasureImageFilter.h"
#endif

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

#define CUDAFILTERS_OUTLINE_OF_ONE(name)                                                                               \
  template <typename TImage>                                                                                           \
  class Cuda##name##ImageFilter : public name##ImageFilter<TImage>                                                     \
  {                                                                                                                    \
    CUDAFILTERS_OUTLINE_MEMBERS(Cuda##name##ImageFilter);                                                              \
  }

#define CUDAFILTERS_OUTLINE(name)                                                                                      \
  template <typename TInput, typename TOutput>                                                                         \
  class Cuda##name##ImageFilter : public name##ImageFilter<TInput, TOutput>                                            \
  {                                                                                                                    \
    CUDAFILTERS_OUTLINE_MEMBERS(Cuda##name##ImageFilter);                                                              \
  }

#define CUDAFILTERS_OUTLINE_OF_THREE(name)                                                                             \
  template <typename TFirst, typename TSecond, typename TThird>                                                        \
  class Cuda##name##ImageFilter : public name##ImageFilter<TFirst, TSecond, TThird>                                    \
  {                                                                                                                    \
    CUDAFILTERS_OUTLINE_MEMBERS(Cuda##name##ImageFilter);                                                              \
  }

namespace itk
{
CUDAFILTERS_OUTLINE_OF_ONE(BinaryFillhole);
CUDAFILTERS_OUTLINE_OF_ONE(BinaryReconstructionByDilation);
CUDAFILTERS_OUTLINE_OF_ONE(HessianRecursiveGaussian);

CUDAFILTERS_OUTLINE(Bilateral);
CUDAFILTERS_OUTLINE(BinaryContour);
CUDAFILTERS_OUTLINE(BinaryMedian);
CUDAFILTERS_OUTLINE(BinaryThreshold);
CUDAFILTERS_OUTLINE(BoxMean);
CUDAFILTERS_OUTLINE(Cast);
CUDAFILTERS_OUTLINE(Clamp);
CUDAFILTERS_OUTLINE(ConnectedComponent);
CUDAFILTERS_OUTLINE(ConnectedThreshold);
CUDAFILTERS_OUTLINE(Convolution);
CUDAFILTERS_OUTLINE(CurvatureAnisotropicDiffusion);
CUDAFILTERS_OUTLINE(CurvatureFlow);
CUDAFILTERS_OUTLINE(DiscreteGaussian);
CUDAFILTERS_OUTLINE(GradientAnisotropicDiffusion);
CUDAFILTERS_OUTLINE(GradientMagnitude);
CUDAFILTERS_OUTLINE(GradientMagnitudeRecursiveGaussian);
CUDAFILTERS_OUTLINE(GrayscaleFillhole);
CUDAFILTERS_OUTLINE(HMaxima);
CUDAFILTERS_OUTLINE(HMinima);
CUDAFILTERS_OUTLINE(HessianToObjectnessMeasure);
CUDAFILTERS_OUTLINE(LabelContour);
CUDAFILTERS_OUTLINE(LaplacianRecursiveGaussian);
CUDAFILTERS_OUTLINE(Mean);
CUDAFILTERS_OUTLINE(Median);
CUDAFILTERS_OUTLINE(MorphologicalWatershed);
CUDAFILTERS_OUTLINE(MorphologicalWatershedFromMarkers);
CUDAFILTERS_OUTLINE(Noise);
CUDAFILTERS_OUTLINE(OtsuThreshold);
CUDAFILTERS_OUTLINE(ReconstructionByDilation);
CUDAFILTERS_OUTLINE(ReconstructionByErosion);
CUDAFILTERS_OUTLINE(RecursiveGaussian);
CUDAFILTERS_OUTLINE(RegionalMaxima);
CUDAFILTERS_OUTLINE(RegionalMinima);
CUDAFILTERS_OUTLINE(RelabelComponent);
CUDAFILTERS_OUTLINE(Resample);
CUDAFILTERS_OUTLINE(SignedMaurerDistanceMap);
CUDAFILTERS_OUTLINE(SmoothingRecursiveGaussian);
CUDAFILTERS_OUTLINE(UnsharpMask);
CUDAFILTERS_OUTLINE(ValuedRegionalMaxima);
CUDAFILTERS_OUTLINE(ValuedRegionalMinima);
#if __has_include("itkObjectnessMeasureImageFilter.h")
CUDAFILTERS_OUTLINE(ObjectnessMeasure);
#endif

CUDAFILTERS_OUTLINE_OF_THREE(BinaryDilate);
CUDAFILTERS_OUTLINE_OF_THREE(BinaryErode);
CUDAFILTERS_OUTLINE_OF_THREE(BinaryMorphologicalClosing);
CUDAFILTERS_OUTLINE_OF_THREE(BinaryMorphologicalOpening);
CUDAFILTERS_OUTLINE_OF_THREE(BlackTopHat);
CUDAFILTERS_OUTLINE_OF_THREE(ClosingByReconstruction);
CUDAFILTERS_OUTLINE_OF_THREE(GrayscaleDilate);
CUDAFILTERS_OUTLINE_OF_THREE(GrayscaleErode);
CUDAFILTERS_OUTLINE_OF_THREE(GrayscaleFunctionDilate);
CUDAFILTERS_OUTLINE_OF_THREE(GrayscaleFunctionErode);
CUDAFILTERS_OUTLINE_OF_THREE(GrayscaleMorphologicalClosing);
CUDAFILTERS_OUTLINE_OF_THREE(GrayscaleMorphologicalOpening);
CUDAFILTERS_OUTLINE_OF_THREE(Mask);
CUDAFILTERS_OUTLINE_OF_THREE(MorphologicalGradient);
CUDAFILTERS_OUTLINE_OF_THREE(NeighborhoodOperator);
CUDAFILTERS_OUTLINE_OF_THREE(OpeningByReconstruction);
CUDAFILTERS_OUTLINE_OF_THREE(Rank);
CUDAFILTERS_OUTLINE_OF_THREE(WhiteTopHat);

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
