// Bias correction and registration. They take long to compile, so this file is compiled for `float` alone.
#include "itkCudaDemonsRegistrationFilter.h"
#include "itkCudaDiffeomorphicDemonsRegistrationFilter.h"
#include "itkCudaFastSymmetricForcesDemonsRegistrationFilter.h"
#include "itkCudaN4BiasFieldCorrectionImageFilter.h"
#include "itkCudaSymmetricForcesDemonsRegistrationFilter.h"
#include "wrapping/catalog/cpu/Family.h"
#include "wrapping/catalog/entries/BiasKeys.h"
#include "wrapping/catalog/entries/DemonsKeys.h"

namespace cudafilters::catalog
{
namespace
{
template <typename TImage>
void
AddBias(ItkClasses & classes)
{
  using Cuda = itk::CudaN4BiasFieldCorrectionImageFilter<TImage>;
  Add<Cuda>(classes, "BiasLattice", [](auto & filter, auto & call) {
    const BiasRule rule = entry::BiasRuleOf(call, TImage::ImageDimension);
    filter.SetMaskImage(call.template ImageOrNull<ImageLike<TImage, std::uint8_t>>(key::Mask));
    filter.SetConfidenceImage(call.template ImageOrNull<TImage>(entry::Confidence));
    filter.SetNumberOfControlPoints(ToFixedArray<typename Cuda::ArrayType>(Convert<double>(rule.controlPoints)));
    filter.SetNumberOfFittingLevels(rule.iterations.size());
    filter.SetMaximumNumberOfIterations(itk::Array<unsigned int>(rule.iterations.data(), rule.iterations.size()));
    filter.SetSplineOrder(rule.splineOrder);
    filter.SetNumberOfHistogramBins(rule.bins);
    filter.SetWienerFilterNoise(rule.wienerNoise);
    filter.SetBiasFieldFullWidthAtHalfMaximum(rule.fullWidth);
    filter.SetConvergenceThreshold(rule.convergenceThreshold);
  });

  // The entry's result is the lattice, and not the filter's output.
  ItkClass & added = classes["BiasLattice"];
  added.make = [make = added.make](const Call & call, bool cuda) {
    MadeFilter made = make(call, cuda);
    made.fromItk = [filter =
                      static_cast<typename Cuda::Superclass *>(made.filter.GetPointer())](const itk::DataObject &) {
      return FromItk<typename Cuda::LatticeType>(*filter->GetLogBiasFieldControlPointLattice());
    };
    return made;
  };
}

template <template <typename, typename, typename> class TCuda, typename TImage, typename TSetUp>
void
AddDemons(ItkClasses & classes, std::string_view name, TSetUp setUp)
{
  constexpr unsigned int dimension = TImage::ImageDimension;
  using Field = itk::Image<itk::Vector<double, dimension>, dimension>;
  using Cuda = TCuda<TImage, TImage, Field>;
  using Parent = typename Cuda::Superclass;

  const auto make = [setUp](const Call & call, bool cuda) {
    const typename Parent::Pointer filter = cuda ? typename Parent::Pointer(Cuda::New().GetPointer()) : Parent::New();
    const DemonsRule               rule = entry::DemonsRuleOf(call, dimension);
    using Sigmas = typename Parent::StandardDeviationsType;
    filter->SetMovingImage(ToItk<TImage>(call[entry::Moving]));
    filter->SetInitialDisplacementField(call.Has(entry::InitialField) ? ToItk<Field>(call[entry::InitialField])
                                                                      : nullptr);
    filter->SetNumberOfIterations(call[entry::DemonsIterationCount]);
    filter->SetMaximumRMSError(call[entry::MaximumRmsError]);
    filter->SetSmoothDisplacementField(rule.fieldSigma.has_value());
    filter->SetStandardDeviations(ToFixedArray<Sigmas>(rule.fieldSigma.value_or(Spacing{})));
    filter->SetSmoothUpdateField(rule.updateSigma.has_value());
    filter->SetUpdateFieldStandardDeviations(ToFixedArray<Sigmas>(rule.updateSigma.value_or(Spacing{})));
    filter->SetMaximumError(rule.maximumError);
    filter->SetMaximumKernelWidth(rule.maximumKernelWidth);
    filter->SetIntensityDifferenceThreshold(rule.leastDifference);
    setUp(*filter, rule);

    const auto metrics = std::make_shared<Measures>();
    filter->AddObserver(itk::IterationEvent(), [metrics, parent = filter.GetPointer()](const itk::EventObject &) {
      (*metrics)["Metric"].push_back(parent->GetMetric());
      (*metrics)["RMSChange"].push_back(parent->GetRMSChange());
    });
    const auto connect = [](itk::ProcessObject & registration, const itk::DataObject & fixed) {
      static_cast<Parent &>(registration).SetFixedImage(&static_cast<const TImage &>(fixed));
    };
    return MadeFilter{ filter.GetPointer(), ToDataObject<TImage>, connect, FromItk<Field>, [metrics] {
                        return *metrics;
                      } };
  };
  classes[name] = { make, Override::With<Cuda>() };
}

template <typename TImage>
void
AddFamily(ItkClasses & classes)
{
  AddBias<TImage>(classes);
  AddDemons<itk::CudaDemonsRegistrationFilter, TImage>(classes, "Demons", [](auto & filter, const DemonsRule & rule) {
    filter.SetUseMovingImageGradient(rule.gradient == ForceGradient::MappedMoving);
  });
  AddDemons<itk::CudaSymmetricForcesDemonsRegistrationFilter, TImage>(
    classes, "SymmetricForcesDemons", [](auto &, const DemonsRule &) {});

  const auto efficient = [](auto & filter, const DemonsRule & rule) {
    filter.SetUseGradientType(static_cast<itk::ESMDemonsRegistrationFunctionEnums::Gradient>(rule.gradient));
    filter.SetMaximumUpdateStepLength(rule.longestStep);
  };
  AddDemons<itk::CudaFastSymmetricForcesDemonsRegistrationFilter, TImage>(
    classes, "FastSymmetricForcesDemons", efficient);
  AddDemons<itk::CudaDiffeomorphicDemonsRegistrationFilter, TImage>(
    classes, "DiffeomorphicDemons", [efficient](auto & filter, const DemonsRule & rule) {
      efficient(filter, rule);
      filter.SetUseFirstOrderExp(rule.isFirstOrder);
    });
}
} // namespace
} // namespace cudafilters::catalog
