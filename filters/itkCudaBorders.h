#ifndef itkCudaBorders_h
#define itkCudaBorders_h

#include "cuda/runtime/Copy.h"
#include "itkConstantBoundaryCondition.h"
#include "itkCudaImageViews.h"
#include "itkPeriodicBoundaryCondition.h"
#include "itkZeroFluxNeumannBoundaryCondition.h"

namespace cudafilters::internal
{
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
    if (typeid(*condition) == typeid(itk::PeriodicBoundaryCondition<TImage>))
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
