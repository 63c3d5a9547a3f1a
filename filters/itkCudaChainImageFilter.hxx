#ifndef itkCudaChainImageFilter_hxx
#define itkCudaChainImageFilter_hxx

namespace itk
{
template <typename TInputImage, typename TOutputImage>
void
CudaChainImageFilter<TInputImage, TOutputImage>::GenerateOutputInformation()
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

template <typename TInputImage, typename TOutputImage>
void
CudaChainImageFilter<TInputImage, TOutputImage>::GenerateOnCpu()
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
} // namespace itk

#endif
