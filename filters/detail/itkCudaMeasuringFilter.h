#ifndef itkCudaMeasuringFilter_h
#define itkCudaMeasuringFilter_h

#include "detail/itkCudaAcceleratedFilter.h"

#include <mutex>

namespace cudafilters::internal
{
/** Internal. For a filter that makes no image of its first input. No chain takes it, and its plan is a scalar. */
template <typename TImage>
class MeasuringPorts : public Ports
{
public:
  MeasuringPorts(itk::ProcessObject & filter, std::function<const TImage *()> input)
    : m_Filter(filter)
    , m_Input(std::move(input))
  {}

  itk::ProcessObject &
  Filter() const override
  {
    return m_Filter;
  }

  const std::type_info &
  InputType() const override
  {
    return typeid(void);
  }

  const std::type_info &
  OutputType() const override
  {
    return typeid(void);
  }

  Plan
  DescribeInput() const override
  {
    DemandScalars<TImage>();
    return SourceOf(*m_Input());
  }

  PixelType
  OutputPixelType() const override
  {
    return PixelType::UInt8;
  }

  Region
  RequestedOutput() const override
  {
    return { {}, { 1, 1, 1 } };
  }

  void
  WidenRequestedInput(const Region & /*region*/) const override
  {}

  View
  ViewInput() const override
  {
    if constexpr (HaveScalarViews<TImage>)
    {
      return ViewOf(*m_Input());
    }
    return {};
  }

  View
  AllocateOutput() const override
  {
    return View::Interleaved(&m_Scalar, {}, RequestedOutput());
  }

  itk::DataObject::Pointer
  FilterImage(const itk::DataObject & /*input*/) const override
  {
    throw std::logic_error("a filter that measures makes no image");
  }

private:
  itk::ProcessObject &            m_Filter;
  std::function<const TImage *()> m_Input;
  mutable std::uint8_t            m_Scalar = 0;
};

/** The last data members of `parent`, which follow those of its base class. Some of ITK's filters keep their results in
 * private members that only getters read which are not virtual. Throws GpuUnavailable unless the sizes add up. */
template <typename TMembers, typename TParent>
TMembers &
LastMembersOf(const TParent & parent)
{
  if (sizeof(TParent) != sizeof(typename TParent::Superclass) + sizeof(TMembers))
  {
    throw GpuUnavailable("this version of ITK keeps the filter's results in another way");
  }
  auto * bytes = reinterpret_cast<std::byte *>(const_cast<TParent *>(&parent));
  return *std::launder(reinterpret_cast<TMembers *>(bytes + sizeof(typename TParent::Superclass)));
}
} // namespace cudafilters::internal

namespace itk
{
/** \class CudaMeasuringFilter
 * \brief Internal. Joins a filter that measures whole images to CudaFilterBase.
 * \ingroup CudaFilters */
template <typename TParent>
class ITK_TEMPLATE_EXPORT CudaMeasuringFilter
  : public TParent
  , public CudaFilterBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaMeasuringFilter);

  using ParentType = TParent;

protected:
  CudaMeasuringFilter()
    : CudaFilterBase(
        std::make_unique<CudaDetail::MeasuringPorts<
          std::remove_const_t<std::remove_pointer_t<decltype(std::declval<const TParent &>().GetInput())>>>>(
          *this,
          [this] { return this->GetInput(); }))
  {}

  ~CudaMeasuringFilter() override = default;

  void
  GenerateData() override
  {
    this->Generate();
  }

  void
  GenerateOnCpu() override
  {
    TParent::GenerateData();
  }

  /** The parent asks for whole images already. */
  void
  RequestInputForCpu(bool /*hasPlan*/) override
  {}

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    TParent::PrintSelf(os, indent);
    this->PrintDevice(os, indent);
  }
};

/** \class CudaSinkFilter
 * \brief Internal. The same for an ImageSink, which never calls GenerateData.
 * \ingroup CudaFilters */
template <typename TParent>
class ITK_TEMPLATE_EXPORT CudaSinkFilter : public CudaMeasuringFilter<TParent>
{
protected:
  void
  StreamedGenerateData(unsigned int piece) override
  {
    m_Piece = piece;
    this->Generate();
  }

  void
  GenerateOnCpu() override
  {
    TParent::StreamedGenerateData(m_Piece);
  }

  /** MakePlan begins with this. */
  void
  DemandOnePiece() const
  {
    if (this->GetNumberOfStreamDivisions() > 1)
    {
      throw CudaDetail::GpuUnavailable("the filter is streamed");
    }
  }

private:
  unsigned int m_Piece = 0;
};
} // namespace itk

#endif
