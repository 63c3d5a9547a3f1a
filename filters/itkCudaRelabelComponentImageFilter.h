#ifndef itkCudaRelabelComponentImageFilter_h
#define itkCudaRelabelComponentImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkRelabelComponentImageFilter.h"
#include "plans/itkCudaObjectPlans.h"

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
  itkCudaFilterMacro(CudaRelabelComponentImageFilter);

  SizeValueType
  GetOriginalNumberOfObjects() const override
  {
    return m_Census ? m_Census->labels : Superclass::GetOriginalNumberOfObjects();
  }

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    const auto onCensus = [self = ConstPointer(this), spacing = inputs.front()->spacing](CudaDetail::Census census) {
      self->m_PhysicalSizes = CudaDetail::PhysicalSizes(census, spacing);
      self->m_Census = std::move(census);
    };
    return CudaPlans::RelabelComponent(inputs.front(),
                                       this->GetMinimumObjectSize(),
                                       this->GetSortByObjectSize(),
                                       CudaDetail::PixelTypeOfImage<TOutputImage>(),
                                       onCensus);
  }

protected:
  /** The parent's getters of sizes are not virtual, so its own lists must hold the results. */
  void
  AfterRunOnGpu() override
  {
    if (m_Census)
    {
      const auto & sizes = m_Census->sizes;
      this->SetNumberOfObjectsInParent(sizes.size());
      const_cast<std::vector<SizeValueType> &>(this->GetSizeOfObjectsInPixels()).assign(sizes.begin(), sizes.end());
      const_cast<std::vector<float> &>(this->GetSizeOfObjectsInPhysicalUnits()) = m_PhysicalSizes;
    }
  }

  void
  GenerateOnCpu() override
  {
    m_Census.reset();
    Superclass::GenerateData();
  }

private:
  /** That count is private and has no setter. So the parent counts a row of as many pixels, each with its own label. */
  void
  SetNumberOfObjectsInParent(SizeValueType count)
  {
    if (count == Superclass::GetNumberOfObjects())
    {
      return;
    }
    auto size = TInputImage::SizeType::Filled(1);
    size[0] = std::max<SizeValueType>(count, 1);
    const auto row = TInputImage::New();
    row->SetRegions(size);
    row->Allocate(true);
    for (SizeValueType i = 0; i < count; ++i)
    {
      row->GetBufferPointer()[i] = static_cast<typename TInputImage::PixelType>(i + 1);
    }

    const auto result = TOutputImage::New();
    result->Graft(this->GetOutput());
    const CudaDetail::OnExit restore([&,
                                      input = typename TInputImage::ConstPointer(this->GetInput()),
                                      leastSize = this->GetMinimumObjectSize(),
                                      inPlace = this->GetInPlace()] {
      this->SetInPlace(inPlace);
      this->SetInput(input);
      this->SetMinimumObjectSize(leastSize);
      this->GraftOutput(result);
    });
    this->GetOutput()->Initialize(); // It lets go of the result's pixels.
    this->GetOutput()->SetRegions(size);
    this->SetInput(row);
    this->SetMinimumObjectSize(0);
    this->InPlaceOff();
    Superclass::GenerateData();
  }

  /** Of the last run, if that was on the GPU. */
  mutable std::optional<CudaDetail::Census> m_Census;
  mutable std::vector<float>                m_PhysicalSizes;
};
} // namespace itk

#endif
