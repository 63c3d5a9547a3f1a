#ifndef itkCudaByReconstructionFilter_h
#define itkCudaByReconstructionFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "detail/itkCudaLink.h"
#include "itkProgressAccumulator.h"
#include "plans/itkCudaMorphologyPlans.h"

namespace itk
{
/** \class CudaByReconstructionFilter
 * \brief Internal. The base of the opening and the closing by reconstruction.
 *
 * The CPU path joins the parts itself, since the parent's erosion or dilation goes wrong on thin images.
 *
 * \ingroup CudaFilters */
template <typename TParent, typename TMorphology, typename TReconstruction, CudaDetail::Morphology VOperation>
class ITK_TEMPLATE_EXPORT CudaByReconstructionFilter : public CudaAcceleratedFilter<TParent>
{
public:
  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    return CudaPlans::OpenOrCloseByReconstruction(inputs.front(),
                                                  Opposite(VOperation),
                                                  MakeMorphology()->GetWindow(),
                                                  Image::ImageDimension,
                                                  CudaDetail::ToConnectivity(this->GetFullyConnected()),
                                                  this->GetPreserveIntensities());
  }

  std::string_view
  FindDifferenceFromParent(const CudaDetail::View & input) const override
  {
    return MakeMorphology()->FindDifferenceFromParent(input);
  }

protected:
  void
  GenerateOnCpu() override
  {
    const DataObject::Pointer made =
      CudaDetail::Link(*MakeMorphology()).FilterOnCpu(*this->GetInput(), [this](double share) {
        this->ReportProgress(share / 3);
      });
    auto & marker = static_cast<Image &>(*made);

    const auto reconstruction = TReconstruction::New();
    reconstruction->SetMarkerImage(&marker);
    reconstruction->SetMaskImage(this->GetInput());
    reconstruction->SetFullyConnected(this->GetFullyConnected());
    const auto progress = ProgressAccumulator::New();
    progress->SetMiniPipelineFilter(this);
    progress->RegisterInternalFilter(reconstruction, 0.5F);
    reconstruction->Update();

    if (this->GetPreserveIntensities())
    {
      using Limits = NumericTraits<typename Image::PixelType>;
      const auto   neutral = VOperation == CudaDetail::Morphology::Dilate ? Limits::NonpositiveMin() : Limits::max();
      const auto * input = this->GetInput()->GetBufferPointer();
      const auto * grown = reconstruction->GetOutput()->GetBufferPointer();
      auto *       pixels = marker.GetBufferPointer();
      for (SizeValueType i = 0, count = marker.GetBufferedRegion().GetNumberOfPixels(); i < count; ++i)
      {
        pixels[i] = pixels[i] == grown[i] ? input[i] : neutral;
      }
      marker.Modified();
      reconstruction->Update();
    }
    this->GraftOutput(reconstruction->GetOutput());
  }

private:
  using Image = typename TParent::InputImageType;

  typename TMorphology::Pointer
  MakeMorphology() const
  {
    const auto morphology = TMorphology::New();
    morphology->SetKernel(this->GetKernel());
    return morphology;
  }
};
} // namespace itk

#endif
