#ifndef itkCudaLabelMapFilter_h
#define itkCudaLabelMapFilter_h

#include "detail/itkCudaLabelMaps.h"
#include "detail/itkCudaMeasuringFilter.h"

namespace itk
{
/** \class CudaLabelMapFilter
 * \brief Internal. What the filters share that make a map of measured objects from an image of labels.
 * \ingroup CudaFilters */
template <typename TParent>
class ITK_TEMPLATE_EXPORT CudaLabelMapFilter : public CudaMeasuringFilter<TParent>
{
protected:
  CudaDetail::Plan
  PlanObjects(const CudaDetail::Plans & inputs, unsigned int bins, bool keepsBins) const
  {
    const CudaDetail::ShapeRule rule{ TParent::InputImageDimension,
                                      CudaDetail::ToPixelValue(static_cast<Pixel>(this->GetBackgroundValue())),
                                      this->GetComputePerimeter(),
                                      this->GetComputeFeretDiameter(),
                                      bins,
                                      keepsBins };
    return CudaPlans::LabelShapes(inputs, rule, [this](CudaDetail::LabelObjects found) {
      for (const CudaDetail::LabelGroup & group : found.groups)
      {
        if (static_cast<long double>(LabelOf(group)) != static_cast<long double>(group.label.As<Pixel>()))
        {
          throw CudaDetail::GpuUnavailable("the label map's type cannot hold a pixel's value");
        }
      }
      m_Found = std::move(found);
    });
  }

  /** Fills the output with the objects' shapes, and returns all that was found. */
  CudaDetail::LabelObjects
  GraftObjects(bool orientsBoxes)
  {
    CudaDetail::LabelObjects found = std::exchange(m_Found, {});
    this->GraftOutput(CudaDetail::ToLabelMap<typename TParent::OutputImageType>(
      found, this->GetBackgroundValue(), orientsBoxes, this->GetComputePerimeter(), [&](std::size_t group) {
        return LabelOf(found.groups[group]);
      }));
    return found;
  }

  static typename TParent::OutputImagePixelType
  LabelOf(const CudaDetail::LabelGroup & group)
  {
    return static_cast<typename TParent::OutputImagePixelType>(group.label.As<Pixel>());
  }

private:
  using Pixel = typename TParent::InputImagePixelType;

  mutable CudaDetail::LabelObjects m_Found{};
};
} // namespace itk

#endif
