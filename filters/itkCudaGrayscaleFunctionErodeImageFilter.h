#ifndef itkCudaGrayscaleFunctionErodeImageFilter_h
#define itkCudaGrayscaleFunctionErodeImageFilter_h

#include "itkCudaFunctionMorphologyFilter.h"
#include "itkGrayscaleFunctionErodeImageFilter.h"

namespace itk
{
/** \class CudaGrayscaleFunctionErodeImageFilter
 * \brief Computes GrayscaleFunctionErodeImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage, typename TKernel>
class ITK_TEMPLATE_EXPORT CudaGrayscaleFunctionErodeImageFilter
  : public CudaFunctionMorphologyFilter<GrayscaleFunctionErodeImageFilter<TInputImage, TOutputImage, TKernel>,
                                        CudaDetail::Morphology::Erode>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaGrayscaleFunctionErodeImageFilter);

  using Self = CudaGrayscaleFunctionErodeImageFilter;
  using Superclass = GrayscaleFunctionErodeImageFilter<TInputImage, TOutputImage, TKernel>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaGrayscaleFunctionErodeImageFilter);

protected:
  CudaGrayscaleFunctionErodeImageFilter() = default;
  ~CudaGrayscaleFunctionErodeImageFilter() override = default;
};
} // namespace itk

#endif
