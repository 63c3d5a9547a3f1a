#ifndef itkCudaHMinimaImageFilter_h
#define itkCudaHMinimaImageFilter_h

#include "itkCudaReconstructionFilter.h"
#include "itkHMinimaImageFilter.h"

namespace itk
{
/** \class CudaHMinimaImageFilter
 * \brief Computes HMinimaImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaHMinimaImageFilter
  : public CudaReconstructionFilter<HMinimaImageFilter<TInputImage, TOutputImage>, CudaDetail::Morphology::Erode>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaHMinimaImageFilter);

  using Self = CudaHMinimaImageFilter;
  using Superclass = HMinimaImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaHMinimaImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::ReconstructShifted(inputs.front(),
                                          static_cast<double>(this->GetHeight()),
                                          CudaDetail::Morphology::Erode,
                                          TInputImage::ImageDimension,
                                          CudaDetail::ToConnectivity(this->GetFullyConnected()));
  }

protected:
  CudaHMinimaImageFilter() = default;
  ~CudaHMinimaImageFilter() override = default;
};
} // namespace itk

#endif
