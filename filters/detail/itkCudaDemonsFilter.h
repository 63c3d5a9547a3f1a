#ifndef itkCudaDemonsFilter_h
#define itkCudaDemonsFilter_h

#include "detail/itkCudaMeasuringFilter.h"
#include "itkLinearInterpolateImageFunction.h"
#include "plans/itkCudaDemonsPlans.h"

namespace cudafilters::internal
{
/** Internal. A registration's first input is its fixed image, although ITK's is the initial field. */
template <typename TFilter>
class RegistrationPorts final : public MeasuringPorts<typename TFilter::FixedImageType>
{
public:
  explicit RegistrationPorts(TFilter & filter)
    : MeasuringPorts<typename TFilter::FixedImageType>(filter, [&filter] { return filter.GetFixedImage(); })
    , m_Registration(filter)
  {}

  PixelType
  OutputPixelType() const override
  {
    return PixelTypeOfImage<typename TFilter::DisplacementFieldType>();
  }

  Region
  RequestedOutput() const override
  {
    return ToRegion(m_Registration.GetOutput()->GetRequestedRegion());
  }

  View
  AllocateOutput() const override
  {
    const auto * initial = m_Registration.GetInput();
    return AllocatePooled(*m_Registration.GetOutput(), initial != nullptr ? ViewOf(*initial) : View());
  }

  itk::DataObject::Pointer
  FilterImage(const itk::DataObject & input) const override
  {
    m_Registration.SetFixedImage(static_cast<const typename TFilter::FixedImageType *>(&input));
    m_Registration.UpdateLargestPossibleRegion();
    return m_Registration.GetOutput();
  }

private:
  TFilter & m_Registration;
};
} // namespace cudafilters::internal

namespace itk
{
/** \class CudaDemonsFilter
 * \brief Internal. What the filters of demons share. The loop stays on the host, so observers work as in ITK.
 * \ingroup CudaFilters */
template <typename TParent>
class ITK_TEMPLATE_EXPORT CudaDemonsFilter
  : public TParent
  , public CudaFilterBase
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(CudaDemonsFilter);

  using ParentType = TParent;

  double
  GetMetric() const override
  {
    return m_IsOnGpu ? m_Errors.metric : TParent::GetMetric();
  }

  const double &
  GetRMSChange() const override
  {
    return m_IsOnGpu ? m_Errors.rmsChange : TParent::GetRMSChange();
  }

  CudaDetail::Plan
  MakePlan(const CudaDetail::Plans & inputs) const override
  {
    using Function = typename TParent::DemonsRegistrationFunctionType;
    auto *       function = this->GetDifferenceFunction().GetPointer();
    const auto * interpolator = function != nullptr && typeid(*function) == typeid(Function)
                                  ? static_cast<Function *>(function)->GetMovingImageInterpolator()
                                  : nullptr;
    if (interpolator == nullptr || typeid(*interpolator) != typeid(typename Function::DefaultInterpolatorType))
    {
      throw CudaDetail::GpuUnavailable("the GPU takes only the filter's own function, with linear interpolation");
    }
    if (this->GetManualReinitialization() || this->m_IsInitialized ||
        this->GetOutput()->GetRequestedRegion() != this->GetOutput()->GetLargestPossibleRegion())
    {
      throw CudaDetail::GpuUnavailable("the GPU makes a whole field in one update");
    }
    // ITK 6.0's betas add a vector's squares in the vector's own type.
    const CudaDetail::DemonsRule rule = this->DescribeRule();
    const bool                   usesNorms =
      rule.method == CudaDetail::DemonsMethod::FastSymmetric || rule.method == CudaDetail::DemonsMethod::Diffeomorphic;
    using Real = typename TParent::DisplacementFieldType::PixelType::ValueType;
    if (usesNorms && MakeVector(Real{ 1 }, static_cast<Real>(0x1p-20)).GetSquaredNorm() == 1)
    {
      throw CudaDetail::GpuUnavailable("this ITK rounds the lengths of vectors to float");
    }
    return CudaPlans::Demons(inputs[0],
                             inputs[1],
                             inputs.size() > 2 ? inputs[2] : nullptr,
                             rule,
                             [self = const_cast<CudaDemonsFilter *>(this)](CudaDetail::DemonsIterations & iterations) {
                               self->Steer(iterations);
                             });
  }

protected:
  explicit CudaDemonsFilter(const CudaDetail::WithoutFactory & /*whileConstructing*/ = {})
    : CudaFilterBase(std::make_unique<CudaDetail::RegistrationPorts<TParent>>(*this))
  {}

  ~CudaDemonsFilter() override = default;

  /** Sets the rule's method, and what only that has. */
  virtual void
  DescribeMethod(CudaDetail::DemonsRule & rule) const = 0;

  std::vector<CudaDetail::OtherInput>
  GetOtherInputs() const override
  {
    std::vector<CudaDetail::OtherInput>       inputs = CudaDetail::OtherInputsOf(this->GetMovingImage());
    const std::vector<CudaDetail::OtherInput> initial = CudaDetail::OtherInputsOf(this->GetInput());
    inputs.insert(inputs.end(), initial.begin(), initial.end());
    return inputs;
  }

  void
  GenerateData() override
  {
    this->Generate();
  }

  void
  GenerateOnCpu() override
  {
    m_IsOnGpu = false;
    TParent::GenerateData();
  }

  /** The parent's requests serve the GPU too. */
  void
  RequestInputForCpu(bool /*hasPlan*/) override
  {}

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    TParent::PrintSelf(os, indent);
    this->PrintDevice(os, indent);
  }

private:
  CudaDetail::DemonsRule
  DescribeRule() const
  {
    const auto sigmaOf = [](bool smooths, const auto & sigma) {
      return smooths ? std::optional(CudaDetail::ToTriple<double>(sigma)) : std::nullopt;
    };
    CudaDetail::DemonsRule rule{ {},
                                 TParent::ImageDimension,
                                 this->GetPorts().OutputPixelType(),
                                 static_cast<int>(this->GetNumberOfWorkUnits()),
                                 static_cast<double>(this->GetNumberOfIterations()),
                                 sigmaOf(this->GetSmoothDisplacementField(), this->GetStandardDeviations()),
                                 sigmaOf(this->GetSmoothUpdateField(), this->GetUpdateFieldStandardDeviations()),
                                 this->GetMaximumError(),
                                 this->GetMaximumKernelWidth(),
                                 this->GetIntensityDifferenceThreshold() };
    this->DescribeMethod(rule);
    return rule;
  }

  void
  Steer(CudaDetail::DemonsIterations & iterations)
  {
    m_Errors = { this->GetMetric(), this->GetRMSChange() };
    m_IsOnGpu = true;
    this->Initialize();
    for (this->m_ElapsedIterations = 0; !this->Halt();)
    {
      iterations.Advance(this->DescribeRule(), m_Errors);
      this->m_RMSChange = m_Errors.rmsChange;
      ++this->m_ElapsedIterations;
      if (this->HasObserver(IterationEvent()))
      {
        iterations.CopyFieldTo(CudaDetail::ViewOf(*this->GetOutput())); // An observer may look at it.
        this->InvokeEvent(IterationEvent());
      }
      if (this->GetAbortGenerateData())
      {
        throw ProcessAborted(__FILE__, __LINE__);
      }
    }
  }

  /** Whether the getters' values are ours. */
  bool                                 m_IsOnGpu = false;
  CudaDetail::DemonsIterations::Errors m_Errors;
};
} // namespace itk

#endif
