#ifndef itkCudaAcceleratedFilter_h
#define itkCudaAcceleratedFilter_h

#include "detail/itkCudaPorts.h"

/** The members that ITK expects of every filter: Self, Superclass, Pointer, ConstPointer, New and GetNameOfClass, no
 * copies, and a protected constructor and destructor. What follows it is public. */
#define itkCudaFilterMacro(thisClass)                                                                                  \
protected:                                                                                                             \
  thisClass() = default;                                                                                               \
  ~thisClass() override = default;                                                                                     \
                                                                                                                       \
public:                                                                                                                \
  ITK_DISALLOW_COPY_AND_MOVE(thisClass);                                                                               \
  using Self = thisClass;                                                                                              \
  using Superclass = typename Self::ParentType;                                                                        \
  using Pointer = itk::SmartPointer<Self>;                                                                             \
  using ConstPointer = itk::SmartPointer<const Self>;                                                                  \
  itkNewMacro(Self);                                                                                                   \
  itkOverrideGetNameOfClassMacro(thisClass)

namespace itk
{
/** \class CudaAcceleratedFilter
 * \brief Internal. Joins an ITK filter to CudaFilterBase, so that a subclass adds only MakePlan.
 * \ingroup CudaFilters */
template <typename TParent, CudaDetail::Accepts VAccepts = CudaDetail::Accepts::Scalars>
class ITK_TEMPLATE_EXPORT CudaAcceleratedFilter
  : public TParent
  , public CudaFilterBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaAcceleratedFilter);

  using ParentType = TParent;

  void
  GenerateInputRequestedRegion() override
  {
    if (!this->RequestInput(this->GetOutput()->GetRequestedRegion() != this->GetOutput()->GetLargestPossibleRegion()))
    {
      TParent::GenerateInputRequestedRegion();
    }
  }

protected:
  /** The default argument keeps our factory off while the parent's constructor creates its internal filters. */
  explicit CudaAcceleratedFilter(const CudaDetail::WithoutFactory & /*whileConstructing*/ = {})
    : CudaFilterBase(CudaDetail::PortsOf(this, VAccepts))
  {}
  ~CudaAcceleratedFilter() override = default;

  void
  GenerateData() override
  {
    this->Generate();
  }

  void
  RequestInputForCpu(bool /*hasPlan*/) override
  {
    TParent::GenerateInputRequestedRegion();
  }

  void
  GenerateOnCpu() override
  {
    TParent::GenerateData();
  }

  void
  GenerateAsParent() override
  {
    TParent::GenerateData();
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    TParent::PrintSelf(os, indent);
    this->PrintDevice(os, indent);
  }
};
} // namespace itk

#endif
