#ifndef itkCudaLabelMapFilter_h
#define itkCudaLabelMapFilter_h

#include "detail/itkCudaLabelObjects.h"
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
  PlanObjects(const CudaDetail::Plans & inputs, bool orientsBoxes, unsigned int bins, bool keepsBins) const
  {
    const CudaDetail::ShapeRule rule{ TParent::InputImageDimension,
                                      CudaDetail::ToPixelValue(static_cast<Pixel>(this->GetBackgroundValue())),
                                      this->GetComputePerimeter(),
                                      this->GetComputeFeretDiameter(),
                                      orientsBoxes,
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

  /** Fills the output. `complete(object, found, number)` adds what an object has besides its shape. */
  template <typename TComplete>
  void
  MakeObjects(TComplete complete)
  {
    using Object = typename TParent::OutputImageType::LabelObjectType;
    const CudaDetail::LabelObjects        found = std::exchange(m_Found, {});
    std::vector<typename Object::Pointer> objects(found.groups.size());
    const auto                            make = [&](std::size_t number) {
      Object & object = *(objects[number] = Object::New());
      object.SetLabel(LabelOf(found.groups[number]));
      CudaDetail::SetShape(object, found, number);
      complete(object, found, number);
    };
    this->GetMultiThreader()->ParallelizeArray(0, objects.size(), make, nullptr);

    auto & map = *this->GetOutput();
    map.SetBufferedRegion(map.GetRequestedRegion());
    map.ClearLabels();
    map.SetBackgroundValue(this->GetBackgroundValue());
    std::for_each(objects.begin(), objects.end(), [&](const auto & object) { map.AddLabelObject(object); });
  }

private:
  using Pixel = typename TParent::InputImagePixelType;

  static typename TParent::OutputImagePixelType
  LabelOf(const CudaDetail::LabelGroup & group)
  {
    return static_cast<typename TParent::OutputImagePixelType>(group.label.As<Pixel>());
  }

  mutable CudaDetail::LabelObjects m_Found{};
};
} // namespace itk

#endif
