#ifndef itkCudaPorts_h
#define itkCudaPorts_h

#include "detail/itkCudaImageViews.h"
#include "itkImageToImageFilter.h"

namespace cudafilters::internal
{
/** The pixels for which a filter's plan gives its parent's result. */
enum class Accepts : std::uint8_t
{
  Scalars,
  Channels,
  Tensors ///< On one side. The plan checks both.
};

/** Internal. All filters between the same two image types share this code, which keeps builds short. */
template <typename TInputImage, typename TOutputImage>
class TypedPorts final : public Ports
{
public:
  TypedPorts(itk::ImageToImageFilter<TInputImage, TOutputImage> * filter, Accepts accepts)
    : m_Filter(*filter)
    , m_Accepts(accepts)
  {}

  itk::ProcessObject &
  Filter() const override
  {
    return m_Filter;
  }

  const std::type_info &
  InputType() const override
  {
    return typeid(TInputImage);
  }

  const std::type_info &
  OutputType() const override
  {
    return typeid(TOutputImage);
  }

  Plan
  DescribeInput() const override
  {
    // Some parents also take a constant for their first input.
    if (const auto inputs = m_Filter.GetIndexedInputs();
        inputs.empty() || dynamic_cast<const TInputImage *>(inputs.front().GetPointer()) == nullptr)
    {
      throw GpuUnavailable("there is no input image");
    }
    Plan source = SourceOf(*m_Filter.GetInput());
    if (m_Accepts == Accepts::Scalars)
    {
      DemandScalars<TInputImage>();
    }
    if (TInputImage::ImageDimension != TOutputImage::ImageDimension)
    {
      throw GpuUnavailable("the input and the output differ in their number of dimensions");
    }
    if (m_Accepts != Accepts::Tensors && FormatOf(*m_Filter.GetOutput()).channels != source->format.channels)
    {
      throw GpuUnavailable("the input and the output differ in their number of channels");
    }
    return source;
  }

  PixelType
  OutputPixelType() const override
  {
    return PixelTypeOfImage<TOutputImage>();
  }

  Region
  RequestedOutput() const override
  {
    return ToRegion(m_Filter.GetOutput()->GetRequestedRegion());
  }

  void
  WidenRequestedInput(const Region & region) const override
  {
    auto & input = const_cast<TInputImage &>(*m_Filter.GetInput());
    input.SetRequestedRegion(
      ToImageRegion<TInputImage::ImageDimension>(region.JoinedWith(ToRegion(input.GetRequestedRegion()))));
  }

  View
  ViewInput() const override
  {
    return ViewOf(*m_Filter.GetInput());
  }

  View
  AllocateOutput() const override
  {
    return AllocatePooled(*m_Filter.GetOutput(), ViewInput());
  }

  itk::DataObject::Pointer
  FilterImage(const itk::DataObject & input) const override
  {
    const OnExit reconnect([this, connected = typename TInputImage::ConstPointer(m_Filter.GetInput())] {
      m_Filter.GetOutput()->ReleaseData();
      m_Filter.SetInput(connected);
    });
    m_Filter.SetInput(static_cast<const TInputImage *>(&input));
    m_Filter.UpdateLargestPossibleRegion();
    const auto result = TOutputImage::New();
    result->Graft(m_Filter.GetOutput());
    return result.GetPointer();
  }

private:
  itk::ImageToImageFilter<TInputImage, TOutputImage> & m_Filter;
  Accepts                                              m_Accepts;
};

template <typename TInputImage, typename TOutputImage>
std::unique_ptr<Ports>
PortsOf(itk::ImageToImageFilter<TInputImage, TOutputImage> * filter, Accepts accepts)
{
  return std::make_unique<TypedPorts<TInputImage, TOutputImage>>(filter, accepts);
}
} // namespace cudafilters::internal

#endif
