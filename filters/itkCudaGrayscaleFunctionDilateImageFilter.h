#ifndef itkCudaGrayscaleFunctionDilateImageFilter_h
#define itkCudaGrayscaleFunctionDilateImageFilter_h

#include "itkCudaFunctionMorphologyFilter.h"
#include "itkGrayscaleFunctionDilateImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleFunctionDilateImageFilter
 * \brief Computes GrayscaleFunctionDilateImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaGrayscaleFunctionDilateImageFilter
  : public CudaFunctionMorphologyFilter<GrayscaleFunctionDilateImageFilter<TInputImage, TOutputImage, TKernel>,
                                        CudaDetail::Morphology::Dilate>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGrayscaleFunctionDilateImageFilter);

  using Self = CudaGrayscaleFunctionDilateImageFilter;
  using Superclass = GrayscaleFunctionDilateImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGrayscaleFunctionDilateImageFilter);

protected:
  CudaGrayscaleFunctionDilateImageFilter() = default;
  ~CudaGrayscaleFunctionDilateImageFilter() override = default;
};
} // namespace itk

#endif
