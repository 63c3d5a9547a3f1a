#ifndef itkCudaMorphologicalWatershedImageFilter_h
#define itkCudaMorphologicalWatershedImageFilter_h

#include "detail/itkCudaReconstructionFilter.h"
#include "itkMorphologicalWatershedImageFilter.h"
#include "plans/itkCudaFloodPlans.h"

namespace itk
{
/** \class CudaMorphologicalWatershedImageFilter
 * \brief Computes MorphologicalWatershedImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaMorphologicalWatershedImageFilter
  : public CudaReconstructionFilter<MorphologicalWatershedImageFilter<TInputImage, TOutputImage>,
                                    CudaDetail::Morphology::Erode>
{
public:
  itkCudaFilterMacro(CudaMorphologicalWatershedImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::WatershedFromMinima(inputs.front(),
                                          static_cast<double>(this->GetLevel()),
                                          TInputImage::ImageDimension,
                                          CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                          this->GetMarkWatershedLine(),
                                          CudaDetail::PixelTypeOfImage<TOutputImage>());
  }
};
} // namespace itk

#endif
