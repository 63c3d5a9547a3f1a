#ifndef itkCudaBorders_h
#define itkCudaBorders_h

#include "cuda/pixel/Copy.h"
#include "detail/itkCudaImageViews.h"
#include "itkConstNeighborhoodIterator.h"
#include "itkConstantBoundaryCondition.h"
#include "itkCudaFilterBase.h"
#include "itkPeriodicBoundaryCondition.h"
#include "itkZeroFluxNeumannBoundaryCondition.h"

namespace cudafilters::internal
{
template <typename TImage>
bool
IsPeriodic(const itk::ImageBoundaryCondition<TImage> * condition)
{
  return condition != nullptr && typeid(*condition) == typeid(itk::PeriodicBoundaryCondition<TImage>);
}

/** Internal. ITK's periodic condition wraps once, and reads outside the image where a kernel reaches further. While
 * this object exists, it takes the place of that condition in a filter; any other condition stays. */
template <typename TImage>
class RepeatedWrapping : public itk::PeriodicBoundaryCondition<TImage>
{
public:
  using Condition = itk::ImageBoundaryCondition<TImage>;
  using typename Condition::NeighborhoodAccessorFunctorType;
  using typename Condition::NeighborhoodType;
  using typename Condition::OffsetType;
  using typename Condition::OutputPixelType;

  RepeatedWrapping(Condition * present, const std::function<void(Condition *)> & set)
  {
    if (IsPeriodic(present))
    {
      m_Restore.emplace([=] { set(present); });
      set(this);
    }
  }

  OutputPixelType
  operator()(const OffsetType & point,
             const OffsetType & /*toBoundary*/,
             const NeighborhoodType * window) const override
  {
    const auto & iterator = *static_cast<const itk::ConstNeighborhoodIterator<TImage> *>(window);
    const auto & region = iterator.GetImagePointer()->GetBufferedRegion();
    auto         index = iterator.GetIndex() + point - iterator.GetRadius();
    for (unsigned int axis = 0; axis < TImage::ImageDimension; ++axis)
    {
      const auto size = static_cast<itk::IndexValueType>(region.GetSize(axis));
      index[axis] = region.GetIndex(axis) + ((index[axis] - region.GetIndex(axis)) % size + size) % size;
    }
    return iterator.GetImagePointer()->GetPixel(index);
  }

  OutputPixelType
  operator()(const OffsetType &       point,
             const OffsetType &       toBoundary,
             const NeighborhoodType * window,
             const NeighborhoodAccessorFunctorType & /*accessor*/) const override
  {
    return (*this)(point, toBoundary, window);
  }

private:
  std::optional<OnExit> m_Restore;
};

/** Internal. Only ITK's own three classes count, since a subclass may compute anything. */
template <typename TImage>
Border
ToBorder(const itk::ImageBoundaryCondition<TImage> * condition)
{
  if (condition != nullptr)
  {
    if (typeid(*condition) == typeid(itk::ZeroFluxNeumannBoundaryCondition<TImage>))
    {
      return { Border::Kind::Clamp };
    }
    if (IsPeriodic(condition))
    {
      return { Border::Kind::Periodic };
    }
    if (typeid(*condition) == typeid(itk::ConstantBoundaryCondition<TImage>))
    {
      return { Border::Kind::Constant,
               ToPixelValue(static_cast<const itk::ConstantBoundaryCondition<TImage> *>(condition)->GetConstant()) };
    }
  }
  throw GpuUnavailable("the GPU knows only the zero-flux, constant and periodic boundary conditions");
}
} // namespace cudafilters::internal

#endif
