#ifndef itkCudaHMaximaImageFilter_h
#define itkCudaHMaximaImageFilter_h

#include "itkCudaReconstructionFilter.h"
#include "itkHMaximaImageFilter.h"

namespace itk
{
/** \class CudaHMaximaImageFilter
 * \brief Computes HMaximaImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaHMaximaImageFilter
  : public CudaReconstructionFilter<HMaximaImageFilter<TInputImage, TOutputImage>, CudaDetail::Morphology::Dilate>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaHMaximaImageFilter);

  using Self = CudaHMaximaImageFilter;
  using Superclass = HMaximaImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaHMaximaImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::ReconstructShifted(inputs.front(),
                                          -static_cast<double>(this->GetHeight()),
                                          CudaDetail::Morphology::Dilate,
                                          TInputImage::ImageDimension,
                                          CudaDetail::ToConnectivity(this->GetFullyConnected()));
  }

protected:
  CudaHMaximaImageFilter() = default;
  ~CudaHMaximaImageFilter() override = default;
};
} // namespace itk

#endif
