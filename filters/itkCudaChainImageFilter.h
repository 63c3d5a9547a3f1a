#ifndef itkCudaChainImageFilter_h
#define itkCudaChainImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaChain.h"
#include "itkImageToImageFilter.h"

namespace itk
{
/** \class CudaChainImageFilter
 * \brief Runs a list of CUDA filters with one upload and one download.
 *
 * The pixels are those that the filters give one after another. The filters need no first input, and the
 * chain's device mode counts, not theirs. Changing one of them makes the chain run again.
 *
 * Images of RGBPixel, RGBAPixel, Vector or CovariantVector, and VectorImage, are filtered channel
 * by channel. The filters in the list always work on scalar images:
 *
 * \code
 * using Channel = itk::Image<std::uint8_t, 2>;
 * auto chain = itk::CudaChainImageFilter<itk::Image<itk::RGBPixel<std::uint8_t>, 2>>::New();
 * chain->AddFilter(itk::CudaMedianImageFilter<Channel, Channel>::New());
 * \endcode
 *
 * \ingroup CudaFilters */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT CudaChainImageFilter
  : public CudaAcceleratedFilter<ImageToImageFilter<TInputImage, TOutputImage>, CudaDetail::Accepts::Channels>
{
public:
  itkCudaFilterMacro(CudaChainImageFilter);

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  static_assert(ImageDimension <= 3, "A chain takes images of at most three dimensions.");

  /** What the first filter takes, and what the last one makes. */
  using InputChannelImageType = Image<CudaDetail::ComponentOf<TInputImage>, ImageDimension>;
  using OutputChannelImageType = Image<CudaDetail::ComponentOf<TOutputImage>, ImageDimension>;

  /** Appends a filter and keeps it alive. Throws unless it takes the type of image that the last one makes,
   * and if it is this chain or holds it. */
  void
  AddFilter(CudaFilterBase * filter)
  {
    m_Chain.Add(filter, *this);
    this->Modified();
  }

  /** AddFilter for wrapped languages, which do not see CudaFilterBase. */
  void
  AddProcessObject(ProcessObject * filter)
  {
    auto * cuda = dynamic_cast<CudaFilterBase *>(filter);
    if (filter != nullptr && cuda == nullptr)
    {
      itkExceptionMacro(<< filter->GetNameOfClass() << " is not a CUDA filter.");
    }
    this->AddFilter(cuda);
  }

  void
  ClearFilters()
  {
    m_Chain.Clear();
    this->Modified();
  }

  SizeValueType
  GetNumberOfFilters() const
  {
    return m_Chain.Links().size();
  }

  ModifiedTimeType
  GetMTime() const override
  {
    return std::max(Superclass::GetMTime(), m_Chain.GetMTime());
  }

  void
  UpdateOutputInformation() override
  {
    m_Chain.UpdateParameterInformation(*this);
    Superclass::UpdateOutputInformation();
  }

  void
  GenerateInputRequestedRegion() override
  {
    m_Chain.UpdateParameters();
    Self::CudaAcceleratedFilter::GenerateInputRequestedRegion();
  }

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return m_Chain.MakePlan(inputs, this->GetCoordinateTolerance(), this->GetDirectionTolerance());
  }

protected:
  CudaDetail::Grid
  MakeGrid(const CudaDetail::Grid & input) const override
  {
    return m_Chain.MakeGrid(input);
  }

  void
  AfterRunOnGpu() override
  {
    std::for_each(m_Chain.Links().begin(), m_Chain.Links().end(), std::mem_fn(&CudaDetail::Link::AfterRunOnGpu));
  }

  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    return m_Chain.OtherInputs();
  }

  const std::vector<CudaDetail::Link> *
  GetLinks() const override
  {
    return &m_Chain.Links();
  }

  /** The plan's request is enough for the CPU too. The default request would be wrong if a step changes the grid. */
  void
  RequestInputForCpu(bool hasPlan) override
  {
    hasPlan ? const_cast<TInputImage *>(this->GetInput())->SetRequestedRegion(typename TInputImage::RegionType())
            : ProcessObject::GenerateInputRequestedRegion(); // That asks for everything.
  }

  void
  GenerateOutputInformation() override
  {
    if (m_Chain.OutputType() != typeid(OutputChannelImageType))
    {
      itkExceptionMacro(<< "The last filter must make a scalar image of the output's component type.");
    }
    Superclass::GenerateOutputInformation();

    const TInputImage & input = *this->GetInput();
    TOutputImage &      output = *this->GetOutput();
    CudaDetail::Place(output, this->MakeGrid(CudaDetail::GridOf(input)));
    output.SetNumberOfComponentsPerPixel(input.GetNumberOfComponentsPerPixel());
    if (output.GetNumberOfComponentsPerPixel() != input.GetNumberOfComponentsPerPixel())
    {
      itkExceptionMacro(<< "The input and the output must have the same number of channels.");
    }
  }

  void
  GenerateOnCpu() override
  {
    this->AllocateOutputs();
    const TInputImage &    input = *this->GetInput();
    const CudaDetail::View output = CudaDetail::ViewOf(*this->GetOutput());
    if (output.region.IsEmpty())
    {
      return;
    }
    if (!input.GetBufferedRegion().IsInside(input.GetRequestedRegion()))
    {
      itkExceptionMacro(<< "The input does not hold all the pixels that were requested.");
    }

    for (int channel = 0; channel < output.format.channels; ++channel)
    {
      // The requested region includes every halo, so the filters may take it for the whole image.
      const auto plane = InputChannelImageType::New();
      plane->CopyInformation(&input);
      plane->SetRegions(input.GetRequestedRegion());
      plane->Allocate();
      CudaDetail::CopyOnHost(CudaDetail::ViewOf(input).Channel(channel), CudaDetail::ViewOf(*plane));

      const DataObject::Pointer result = m_Chain.FilterOnCpu(
        plane.GetPointer(), [&](double share) { this->ReportProgress((channel + share) / output.format.channels); });
      CudaDetail::CopyOnHost(CudaDetail::ViewOf(static_cast<const OutputChannelImageType &>(*result)),
                             output.Channel(channel));
    }
  }

private:
  CudaDetail::Chain m_Chain{ typeid(InputChannelImageType) };
};
} // namespace itk

#endif
