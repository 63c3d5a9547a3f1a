#ifndef itkCudaRelabelComponentImageFilter_h
#define itkCudaRelabelComponentImageFilter_h

#include "cuda/labels/Labels.h"
#include "itkCudaAcceleratedFilter.h"
#include "itkRelabelComponentImageFilter.h"

namespace itk
{
/** \class CudaRelabelComponentImageFilter
 * \brief Computes RelabelComponentImageFilter's pixels on a CUDA device.
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT CudaRelabelComponentImageFilter
  : public CudaAcceleratedFilter<RelabelComponentImageFilter<TInputImage, TOutputImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaRelabelComponentImageFilter);

  using Self = CudaRelabelComponentImageFilter;
  using Superclass = RelabelComponentImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(CudaRelabelComponentImageFilter);

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    CudaDetail::DemandIntegers<TInputImage, TOutputImage>();
    const auto onCensus = [self = ConstPointer(this), spacing = inputs.front()->spacing](
                            const CudaDetail::Census & census) { self->Remember(census, spacing); };
    return CudaDetail::Relabel(inputs.front(),
                               CudaDetail::PixelTypeOfImage<TOutputImage>(),
                               this->GetMinimumObjectSize(),
                               this->GetSortByObjectSize(),
                               onCensus);
  }

protected:
  CudaRelabelComponentImageFilter() = default;
  ~CudaRelabelComponentImageFilter() override = default;

private:
  /** The parent's getters of sizes are not virtual, so the results must go into its own, private members. */
  void
  Remember(const CudaDetail::Census & census, const CudaDetail::Spacing & spacing) const
  {
    // No getter refers to the two counts, but ITK declares them on either side of this one.
    auto * const volatile between = const_cast<SizeValueType *>(&this->GetNumberOfObjectsToPrint());
    const std::pair former(std::exchange(between[-1], census.sizes.size()), std::exchange(between[1], census.labels));
    if (this->GetNumberOfObjects() != census.sizes.size() || this->GetOriginalNumberOfObjects() != census.labels)
    {
      std::tie(between[-1], between[1]) = former;
      throw CudaDetail::GpuUnavailable("this version of ITK keeps the counts of objects elsewhere");
    }

    float pixelSize = 1;
    for (int axis = 0; axis < 3; ++axis)
    {
      pixelSize = static_cast<float>(pixelSize * spacing[axis]);
    }
    auto & pixels = const_cast<std::vector<SizeValueType> &>(this->GetSizeOfObjectsInPixels());
    auto & physical = const_cast<std::vector<float> &>(this->GetSizeOfObjectsInPhysicalUnits());
    pixels.assign(census.sizes.begin(), census.sizes.end());
    physical.resize(pixels.size());
    std::transform(pixels.begin(), pixels.end(), physical.begin(), [=](SizeValueType size) {
      return static_cast<float>(size) * pixelSize;
    });
  }
};
} // namespace itk

#endif
