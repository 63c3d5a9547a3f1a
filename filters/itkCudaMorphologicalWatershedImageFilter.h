#ifndef itkCudaMorphologicalWatershedImageFilter_h
#define itkCudaMorphologicalWatershedImageFilter_h

#include "cuda/flood/Watershed.h"
#include "itkCudaReconstructionFilter.h"
#include "itkMorphologicalWatershedImageFilter.h"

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
  ITK_DISALLOW_COPY_AND_MOVE(CudaMorphologicalWatershedImageFilter);

  using Self = CudaMorphologicalWatershedImageFilter;
  using Superclass = MorphologicalWatershedImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaMorphologicalWatershedImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaDetail::WatershedFromMinima(inputs.front(),
                                           static_cast<double>(this->GetLevel()),
                                           TInputImage::ImageDimension,
                                           CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                           this->GetMarkWatershedLine(),
                                           CudaDetail::PixelTypeOfImage<TOutputImage>());
  }

protected:
  CudaMorphologicalWatershedImageFilter() = default;
  ~CudaMorphologicalWatershedImageFilter() override = default;
};
} // namespace itk

#endif
