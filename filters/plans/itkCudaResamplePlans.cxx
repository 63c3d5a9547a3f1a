#include "plans/itkCudaResamplePlans.h"

#include "detail/itkCudaImageViews.h"
#include "itkBSplineTransform.h"
#include "itkCompositeTransform.h"
#include "itkDisplacementFieldTransform.h"
#include "itkScaleTransform.h"
#include "itkTranslationTransform.h"
#include "itkVectorLinearInterpolateImageFunction.h"
#include "vnl/vnl_gamma.h"

namespace cudafilters::internal
{
namespace
{
/** Opens up the matrices that ITK computes in protected members. */
template <unsigned int VDimension>
class GridMatrices : public itk::ImageBase<VDimension>
{
public:
  using Self = GridMatrices;
  using Pointer = itk::SmartPointer<Self>;

  itkFactorylessNewMacro(Self);

  static GridSteps
  Of(const Grid & grid)
  {
    const Pointer image = New();
    Place(*image, grid);
    const auto origin = ToTriple<double>(image->GetOrigin());
    return { { ToMatrix(image->m_IndexToPhysicalPoint), {}, origin },
             { ToMatrix(image->m_PhysicalPointToIndex), origin },
             ToMatrix(image->GetDirection()),
             ToMatrix(image->GetInverseDirection()),
             grid.spacing };
  }
};

template <unsigned int VDimension>
using TransformOf = itk::Transform<double, VDimension, VDimension>;

/** Null for a subclass too, which may have a formula of its own. */
template <typename TClass>
const TClass *
AsExactly(const itk::TransformBase & transform)
{
  return typeid(transform) == typeid(TClass) ? static_cast<const TClass *>(&transform) : nullptr;
}

/** Visits the parts of a transform in the order in which a point passes them. */
template <unsigned int VDimension>
void
ForEachPart(const itk::TransformBase * any, const std::function<void(const TransformOf<VDimension> &)> & visit)
{
  const auto * transform = dynamic_cast<const TransformOf<VDimension> *>(any);
  if (transform == nullptr)
  {
    throw GpuUnavailable("the GPU takes only transforms in double, between spaces of the image's dimension");
  }
  if (const auto * composite = AsExactly<itk::CompositeTransform<double, VDimension>>(*transform))
  {
    const auto & parts = composite->GetTransformQueue();
    std::for_each(parts.rbegin(), parts.rend(), [&](const auto & part) { ForEachPart<VDimension>(part, visit); });
  }
  else
  {
    visit(*transform);
  }
}

/** ITK's linear transforms have these formulas among them. Any other counts as the identity. */
template <unsigned int VDimension>
std::optional<AffineStep>
AffineStepOf(const TransformOf<VDimension> & transform)
{
  if (const auto * scale = dynamic_cast<const itk::ScaleTransform<double, VDimension> *>(&transform))
  {
    const auto [x, y, z] = ToTriple(scale->GetScale(), 1.0);
    const auto center = ToTriple<double>(scale->GetCenter());
    return AffineStep{ { { x, 0, 0 }, { 0, y, 0 }, { 0, 0, z } }, center, {}, center };
  }
  if (const auto * affine =
        dynamic_cast<const itk::MatrixOffsetTransformBase<double, VDimension, VDimension> *>(&transform))
  {
    return AffineStep{ ToMatrix(affine->GetMatrix()), {}, {}, ToTriple<double>(affine->GetOffset()) };
  }
  if (const auto * shift = dynamic_cast<const itk::TranslationTransform<double, VDimension> *>(&transform))
  {
    return AffineStep{ IdentityMatrix, {}, {}, ToTriple<double>(shift->GetOffset()) };
  }
  return std::nullopt;
}

/** A subclass may have a formula of its own. Tries points all over the output, whose coordinates use all their bits. */
template <unsigned int VDimension>
bool
DoesStepMatch(const TransformOf<VDimension> &   transform,
              const std::optional<AffineStep> & step,
              const AffineStep &                toPoints,
              const Region &                    output)
{
  for (int probe = 1; probe <= 32; ++probe)
  {
    Point index;
    for (int axis = 0; axis < static_cast<int>(VDimension); ++axis)
    {
      const double share = std::fmod(probe * std::sqrt(axis * axis + 2.0), 1.0);
      index[axis] = static_cast<double>(output.begin[axis]) + share * static_cast<double>(output.Size()[axis]);
    }
    const Point point = toPoints(index);
    const Point expected =
      ToTriple<double>(transform.TransformPoint(ToFixedArray<itk::Point<double, VDimension>>(point)));
    if (!((step ? (*step)(point) : point) == expected))
    {
      return false;
    }
  }
  return true;
}

template <unsigned int VDimension>
Warp
WarpOf(const itk::BSplineTransform<double, VDimension, 3> & spline)
{
  const auto images = spline.GetCoefficientImages();
  const Grid grid = GridOf(*images[0]);
  if (images[0]->GetBufferPointer() == nullptr || !(grid.region.begin == Index{}))
  {
    throw GpuUnavailable("the B-spline has no coefficients, or their first index is not zero");
  }
  Warp warp{ {}, GridStepsOf(grid, VDimension).toIndices, nullptr, grid.region.Size() };
  warp.nodes.resize(Volume(warp.nodeCounts));
  for (int axis = 0; axis < static_cast<int>(VDimension); ++axis)
  {
    const double * coefficient = images[axis]->GetBufferPointer();
    std::for_each(warp.nodes.begin(), warp.nodes.end(), [&](Point & node) { node[axis] = *coefficient++; });
  }
  return warp;
}

/** Fills in the way from the output's indices to the input's, as ITK rounds it. */
template <unsigned int VDimension>
void
AddTransform(Resampling & resampling, const itk::TransformBase * transform, const Plans & inputs)
{
  const AffineStep toPoints = GridStepsOf(resampling.output, VDimension).toPoints;
  auto             field = inputs.begin() + 1;
  const auto       bend = [&](Warp warp) {
    warp.before = std::exchange(resampling.steps, {});
    resampling.warps.push_back(std::move(warp));
  };

  resampling.steps = { toPoints };
  ForEachPart<VDimension>(transform, [&](const TransformOf<VDimension> & part) {
    if (const auto * spline = AsExactly<itk::BSplineTransform<double, VDimension, 3>>(part))
    {
      return bend(WarpOf(*spline));
    }
    if (AsExactly<itk::DisplacementFieldTransform<double, VDimension>>(part) != nullptr)
    {
      const Plan & displacements = *field++;
      return bend({ {}, GridStepsOf(displacements->GetGrid(), VDimension).toIndices, displacements });
    }
    if (part.GetTransformCategory() != itk::TransformBaseTemplateEnums::TransformCategory::Linear)
    {
      throw GpuUnavailable("the GPU takes only linear transforms, cubic B-splines and fields of displacements");
    }
    const std::optional<AffineStep> step = AffineStepOf(part);
    if (!DoesStepMatch(part, step, toPoints, resampling.output.region))
    {
      throw GpuUnavailable("the transform has a formula of its own, or numbers that are not finite");
    }
    if (step)
    {
      resampling.steps.push_back(*step);
    }
  });
  resampling.steps.push_back(GridStepsOf(inputs.front()->GetGrid(), VDimension).toIndices);
}

template <unsigned int VDimension>
std::vector<OtherInput>
FindFields(const itk::TransformBase * transform)
{
  using Displacements = itk::DisplacementFieldTransform<double, VDimension>;
  using Linear = itk::VectorLinearInterpolateImageFunction<typename Displacements::DisplacementFieldType, double>;

  std::vector<OtherInput> fields;
  ForEachPart<VDimension>(transform, [&](const TransformOf<VDimension> & part) {
    if (const auto * displacements = AsExactly<Displacements>(part))
    {
      const auto * field = displacements->GetDisplacementField();
      const auto * interpolator = displacements->GetInterpolator();
      if (field == nullptr || interpolator == nullptr || typeid(*interpolator) != typeid(Linear) ||
          interpolator->GetInputImage() != field)
      {
        throw GpuUnavailable("the GPU interpolates a field of displacements only linearly");
      }
      fields.push_back({ SourceOf(*field), ViewOf(*field) });
    }
  });
  return fields;
}
} // namespace

GridSteps
GridStepsOf(const Grid & grid, int dimension)
{
  return dimension == 2 ? GridMatrices<2>::Of(grid) : GridMatrices<3>::Of(grid);
}

std::vector<OtherInput>
FieldsOf(const itk::TransformBase * transform, int dimension)
{
  return dimension == 2 ? FindFields<2>(transform) : FindFields<3>(transform);
}

Interpolator
InterpolatorOfType(const std::type_info & type)
{
  // In the Itanium ABI, a name follows its length, a template's arguments lie between I and E, and d is double.
  const std::string_view name = type.name();
  const auto             has = [name](const std::string & part) { return name.find(part) != std::string_view::npos; };
  const bool             isInDouble = name.size() > 3 && name.substr(name.size() - 3) == "dEE";

  if (name.rfind("N3itk41LabelImageGenericInterpolateImageFunctionI", 0) == 0 && isInDouble &&
      has("NS_30LinearInterpolateImageFunctionE"))
  {
    return { Interpolation::LabelLinear };
  }
  const bool isZeroBeyond = has("NS_25ConstantBoundaryConditionI");
  if (name.rfind("N3itk36WindowedSincInterpolateImageFunctionI", 0) == 0 && isInDouble &&
      (isZeroBeyond || has("NS_32ZeroFluxNeumannBoundaryConditionI")))
  {
    constexpr const char * windows[]{ "21Hamming", "20Cosine", "19Welch", "21Lanczos", "22Blackman" };
    for (std::size_t window = 0; window < std::size(windows); ++window)
    {
      for (int radius = 1; radius < 10; ++radius)
      {
        const std::string number = "Lj" + std::to_string(radius) + "E";
        if (has(std::string(number)
                  .append("NS_8Function")
                  .append(windows[window])
                  .append("WindowFunctionI")
                  .append(number)
                  .append("ddE")))
        {
          return { Interpolation::Sinc, { static_cast<SincRule::Window>(window), radius, isZeroBeyond } };
        }
      }
    }
  }
  throw GpuUnavailable("the GPU takes only ITK's nearest, linear, cubic B-spline, windowed sinc, Gaussian and label "
                       "interpolators");
}

Plan
plans::Resample(const Plans & inputs, const ResampleRule & rule)
{
  Resampling resampling{ rule.dimension, rule.output, {}, {}, rule.interpolator, rule.type, rule.outside };
  resampling.interpolator.gaussian.logRootOfPi = vnl_log_gamma(0.5);
  if (std::vector<PixelValue> & outside = resampling.outside;
      std::all_of(outside.begin(), outside.end(), [&](PixelValue each) { return each.bits == outside[0].bits; }))
  {
    outside.resize(std::min<std::size_t>(outside.size(), 1));
  }
  (rule.dimension == 2 ? AddTransform<2> : AddTransform<3>)(resampling, rule.transform, inputs);
  return internal::Resample(inputs.front(), resampling);
}
} // namespace cudafilters::internal
