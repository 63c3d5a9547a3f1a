#ifndef cudafilters_VesselnessImageFilter_h
#define cudafilters_VesselnessImageFilter_h

#include "detail/itkCudaAcceleratedFilter.h"
#include "itkHessianRecursiveGaussianImageFilter.h"
#include "itkHessianToObjectnessMeasureImageFilter.h"
#include "itkProgressAccumulator.h"
#include "plans/itkCudaDerivativePlans.h"

namespace cudafilters::catalog
{
template <typename TFilter>
void
SetObjectnessRule(TFilter & filter, const internal::ObjectnessRule & rule)
{
  filter.SetAlpha(rule.alpha);
  filter.SetBeta(rule.beta);
  filter.SetGamma(rule.gamma);
  filter.SetObjectDimension(rule.objectDimension);
  filter.SetBrightObject(rule.isBright);
  filter.SetScaleObjectnessMeasure(rule.isScaled);
}

/** What MultiScaleHessianBasedMeasureImageFilter gives with ITK's objectness, but for any list of scales. */
template <typename TImage>
class VesselnessImageFilter : public itk::ImageToImageFilter<TImage, TImage>
{
public:
  using Self = VesselnessImageFilter;
  using Pointer = itk::SmartPointer<Self>;

  itkFactorylessNewMacro(Self);

  void
  AddScale(double sigma)
  {
    m_Scales.push_back(sigma);
  }

  void
  SetRule(const internal::ObjectnessRule & rule)
  {
    m_Rule = rule;
  }

protected:
  static constexpr unsigned int Dimension = TImage::ImageDimension;

  void
  EnlargeOutputRequestedRegion(itk::DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }

  void
  GenerateData() override
  {
    this->AllocateOutputs();
    this->GetOutput()->FillBuffer(0);
    const auto progress = itk::ProgressAccumulator::New();
    const auto hessian = itk::HessianRecursiveGaussianImageFilter<TImage, Tensors<float>>::New();
    progress->SetMiniPipelineFilter(this);
    progress->RegisterInternalFilter(hessian, 1.F / static_cast<float>(m_Scales.size()));
    hessian->SetInput(this->GetInput());
    hessian->SetNormalizeAcrossScale(true);
    for (const double sigma : m_Scales)
    {
      hessian->SetSigma(sigma);
      hessian->Update();
      RaiseToObjectness(*hessian->GetOutput());
    }
  }

  std::vector<double>      m_Scales;
  internal::ObjectnessRule m_Rule{};

private:
  template <typename T>
  using Tensors = itk::Image<itk::SymmetricSecondRankTensor<T, Dimension>, Dimension>;

  /** ITK rounds a Hessian to `float` anyway. Its eigenvalues need `double`, which a few pixels at a time get. */
  void
  RaiseToObjectness(const Tensors<float> & tensors)
  {
    constexpr std::size_t batch = 1 << 18;
    const std::size_t     total = tensors.GetBufferedRegion().GetNumberOfPixels();
    for (std::size_t first = 0; first < total; first += batch)
    {
      auto size = TImage::SizeType::Filled(1);
      size[0] = std::min(batch, total - first);
      const auto wide = Tensors<double>::New();
      wide->SetRegions(size);
      wide->Allocate();
      std::copy_n(tensors.GetBufferPointer() + first, size[0], wide->GetBufferPointer());

      const auto objectness = itk::HessianToObjectnessMeasureImageFilter<Tensors<double>, TImage>::New();
      SetObjectnessRule(*objectness, m_Rule);
      objectness->SetInput(wide);
      objectness->Update();
      auto * const best = this->GetOutput()->GetBufferPointer() + first;
      std::transform(best, best + size[0], objectness->GetOutput()->GetBufferPointer(), best, [](auto a, auto b) {
        return std::max(a, b);
      });
    }
  }
};

template <typename TImage>
class CudaVesselnessImageFilter : public itk::CudaAcceleratedFilter<VesselnessImageFilter<TImage>>
{
public:
  itkCudaFilterMacro(CudaVesselnessImageFilter);

  internal::Plan
  MakePlan(const internal::Plans & inputs) const override
  {
    return itk::CudaPlans::Vesselness(inputs.front(), TImage::ImageDimension, this->m_Scales, this->m_Rule);
  }
};
} // namespace cudafilters::catalog

#endif
