#include "plans/itkCudaBiasPlans.h"

#include "cuda/pixel/Copy.h"
#include "cuda/pixel/Pointwise.h"
#include "detail/itkCudaImageViews.h"
#include "itkBSplineControlPointImageFilter.h"
#include "plans/itkCudaSharpening.h"

#include <numeric>

namespace cudafilters::internal
{
namespace
{
/** One axis of an image under a spline. ITK computes places on it in `float`, and rounds as these members do. */
class SplineAxis
{
public:
  SplineAxis(const Grid & grid, int axis, std::int64_t controlPoints, int order)
    : m_Order(order)
    , m_Spans(static_cast<float>(controlPoints - order))
    , m_LastPixel(static_cast<float>(grid.region.Size()[axis] - 1))
    , m_First(grid.region.begin[axis])
    , m_SpansPerUnit(static_cast<float>(m_Spans / (m_LastPixel * grid.spacing[axis])))
    , m_Margin(static_cast<float>(m_SpansPerUnit * grid.spacing[axis] * 1e-3F))
  {
    m_Line->SetSpacing(itk::MakeFilled<itk::Vector<double, 1>>(grid.spacing[axis]));
    m_Line->SetOrigin(itk::MakeFilled<itk::Point<double, 1>>(grid.placement.origin[axis]));
  }

  SplineSpan
  ForFitting(std::int64_t pixel) const
  {
    itk::Point<float, 1> point;
    m_Line->TransformIndexToPhysicalPoint({ { m_First + pixel } }, point);
    const double start = m_Line->GetOrigin()[0] + m_Line->GetSpacing()[0] * static_cast<double>(m_First);
    const float  place = Inside(static_cast<float>((point[0] - start) * m_SpansPerUnit));

    SplineSpan span{ static_cast<int>(place) };
    for (int tap = 0; tap <= m_Order; ++tap)
    {
      span.weights[tap] = WeightAt(place - static_cast<float>(span.first) - static_cast<float>(tap));
    }
    return span;
  }

  SplineSpan
  ForValues(std::int64_t pixel) const
  {
    const float place = Inside(m_Spans * static_cast<float>(pixel) / m_LastPixel);
    SplineSpan  span{ static_cast<int>(place) };
    for (int tap = 0; tap <= m_Order; ++tap)
    {
      span.weights[tap] = static_cast<float>(WeightAt(place - static_cast<float>(span.first + tap)));
    }
    return span;
  }

private:
  float
  Inside(float place) const
  {
    place = std::abs(place - m_Spans) <= m_Margin ? m_Spans - m_Margin : place;
    place = place < 0 && -place <= m_Margin ? 0 : place;
    if (const bool isInside = place >= 0 && place < m_Spans; !isInside)
    {
      throw GpuUnavailable("in float, a pixel lies beyond ITK's spline");
    }
    return place;
  }

  double
  WeightAt(float fromTap) const
  {
    const double distance = static_cast<float>(fromTap + 0.5 * (m_Order - 1));
    return m_Order == 1   ? itk::BSplineKernelFunction<1>::FastEvaluate(distance)
           : m_Order == 2 ? itk::BSplineKernelFunction<2>::FastEvaluate(distance)
                          : itk::BSplineKernelFunction<3>::FastEvaluate(distance);
  }

  int                        m_Order;
  float                      m_Spans;
  float                      m_LastPixel;
  std::int64_t               m_First;
  float                      m_SpansPerUnit;
  float                      m_Margin;
  itk::ImageBase<1>::Pointer m_Line = itk::ImageBase<1>::New();
};

SplineAxes
SplineAxesOf(const Grid &   grid,
             const Extent & controlPoints,
             int            dimension,
             int            order,
             SplineSpan (SplineAxis::*spanOf)(std::int64_t) const)
{
  SplineAxes axes{ Convert<int>(controlPoints) };
  for (int axis = 0; axis < dimension; ++axis)
  {
    if (order < 1 || order >= MostSplineTaps || controlPoints[axis] <= order || grid.region.Size()[axis] < 2)
    {
      throw GpuUnavailable("the GPU takes a spline of order 1 to 3, with more control points, on two or more pixels");
    }
    axes.taps[axis] = order + 1;
    const SplineAxis line(grid, axis, controlPoints[axis], order);
    for (std::int64_t pixel = 0; pixel < grid.region.Size()[axis]; ++pixel)
    {
      axes.spans.push_back((line.*spanOf)(pixel));
    }
  }
  axes.spans.resize(axes.spans.size() + 3 - dimension);
  return axes;
}

/** Only ITK's first lattice lies at the image's origin. */
Grid
LatticeOver(const Grid & image, const Extent & controlPoints, const BiasRule & rule, bool isFirst)
{
  Grid    lattice{ { {}, controlPoints }, { 1, 1, 1 }, { {}, image.placement.axes } };
  Point & origin = lattice.placement.origin;
  for (int axis = 0; axis < rule.dimension; ++axis)
  {
    const auto length = static_cast<float>(image.spacing[axis] * static_cast<float>(image.region.Size()[axis] - 1));
    lattice.spacing[axis] = length / static_cast<float>(controlPoints[axis] - rule.splineOrder);
    origin = origin + -0.5 * lattice.spacing[axis] * (rule.splineOrder - 1) * image.placement.axes[axis];
  }
  origin = isFirst ? origin + (image.placement.origin + image.spacing * Convert<double>(image.region.begin)) : origin;
  return lattice;
}

/** 2 for the axes along which the lattice gets finer after this level, and 1 for the others. */
Extent
RefinementAfter(std::size_t level, const BiasRule & rule)
{
  Extent factors{ 1, 1, 1 };
  for (int axis = 0; axis < rule.dimension && level + 1 < rule.iterations.size(); ++axis)
  {
    factors[axis] = rule.levels[axis] + 1 >= static_cast<std::int64_t>(level) ? 2 : 1;
  }
  return factors;
}

Extent
RefinedSize(const Extent & controlPoints, const Extent & factors, std::int64_t order)
{
  return controlPoints * factors - (factors - Extent{ 1, 1, 1 }) * Extent{ order, order, order };
}

Extent
FirstSize(const BiasRule & rule)
{
  return rule.earlier.values.empty() ? rule.controlPoints : rule.earlier.grid.region.Size();
}

template <unsigned int VDimension>
using Spline = itk::BSplineControlPointImageFilter<itk::Image<itk::Vector<float, 1>, VDimension>>;

template <unsigned int VDimension>
typename Spline<VDimension>::Pointer
SplineOf(const BiasLattice & lattice, const Grid & image, int order)
{
  const auto points = Spline<VDimension>::ControlPointLatticeType::New();
  points->SetRegions(ToImageRegion<VDimension>(lattice.grid.region));
  points->Allocate();
  std::copy(lattice.values.begin(), lattice.values.end(), points->GetBufferPointer()->data());

  auto spline = Spline<VDimension>::New();
  spline->SetInput(points);
  spline->SetSize(ToImageRegion<VDimension>(image.region).GetSize());
  spline->SetSpacing(ToFixedArray<itk::Vector<double, VDimension>>(image.spacing));
  spline->SetSplineOrder(order);
  return spline;
}

template <unsigned int VDimension>
void
Evaluate(const BiasLattice & lattice, const Grid & image, int order, float * values)
{
  const auto spline = SplineOf<VDimension>(lattice, image, order);
  spline->Update();
  std::copy_n(spline->GetOutput()->GetBufferPointer()->data(), Volume(image.region.Size()), values);
}

template <unsigned int VDimension>
std::vector<float>
Refined(const BiasLattice & lattice, const Grid & image, const Extent & factors, int order)
{
  const auto    levels = ToFixedArray<typename Spline<VDimension>::ArrayType>(Convert<double>(factors));
  const auto    fine = SplineOf<VDimension>(lattice, image, order)->RefineControlPointLattice(levels);
  const float * values = fine->GetBufferPointer()->data();
  return { values, values + fine->GetBufferedRegion().GetNumberOfPixels() };
}

void
AddFit(std::vector<float> & lattice, const std::vector<ControlSums> & fit)
{
  for (std::size_t i = 0; i < lattice.size(); ++i)
  {
    const float ratio = itk::Math::NotAlmostEquals(fit[i].weights, 0.0F) ? fit[i].values / fit[i].weights : 0;
    lattice[i] += std::isfinite(ratio) ? ratio : 0;
  }
}

std::vector<float>
Iterate(BiasSession & session, const Grid & image, const BiasRule & rule, const BiasObserver & observer)
{
  const WithoutFactory withoutFactory;
  BiasProgress         progress{ 0, 0, 0, rule.earlier };
  BiasLattice &        lattice = progress.lattice;
  if (lattice.values.empty())
  {
    // Adding to a negative zero changes no value, nor its sign.
    lattice = { LatticeOver(image, rule.controlPoints, rule, true), std::vector(Volume(rule.controlPoints), -0.0F) };
  }
  for (; progress.level < rule.iterations.size(); ++progress.level)
  {
    const Extent size = lattice.grid.region.Size();
    session.SetLattice(SplineAxesOf(image, size, rule.dimension, rule.splineOrder, &SplineAxis::ForFitting),
                       SplineAxesOf(image, size, rule.dimension, rule.splineOrder, &SplineAxis::ForValues));
    progress.elapsedIterations = 0;
    progress.convergence = std::numeric_limits<float>::max();
    while (progress.elapsedIterations++ < rule.iterations[progress.level] &&
           progress.convergence > rule.convergenceThreshold)
    {
      AddFit(lattice.values, session.Fit(Sharpen(session.CountLogarithms(), rule.fullWidth, rule.wienerNoise)));
      progress.convergence = session.SetField(lattice.values);
      observer(progress, false);
    }
    const Extent factors = RefinementAfter(progress.level, rule);
    lattice.values = (rule.dimension == 2 ? Refined<2> : Refined<3>)(lattice, image, factors, rule.splineOrder);
    lattice.grid = LatticeOver(image, RefinedSize(size, factors, rule.splineOrder), rule, false);
  }
  observer(progress, true);
  return lattice.values;
}
} // namespace

Grid
LatticeGridOf(const Grid & image, const BiasRule & rule)
{
  constexpr std::int64_t tooMany = 1 << 20;
  Extent                 size = FirstSize(rule);
  for (std::size_t level = 0; level < rule.iterations.size(); ++level)
  {
    size = Min(RefinedSize(size, RefinementAfter(level, rule), rule.splineOrder), { tooMany, tooMany, tooMany });
  }
  return LatticeOver(image, size, rule, false);
}

void
EvaluateOnHost(const BiasLattice & lattice, const Grid & grid, int dimension, int splineOrder, float * logarithms)
{
  (dimension == 2 ? Evaluate<2> : Evaluate<3>)(lattice, grid, splineOrder, logarithms);
}

Plan
plans::FitBias(const Plan &     image,
               const Plan &     counted,
               const Plan &     confidence,
               const BiasRule & rule,
               BiasObserver     observer)
{
  const std::vector<unsigned int> & iterations = rule.iterations;
  if (static_cast<std::int64_t>(iterations.size()) !=
        std::max({ rule.levels.x, rule.levels.y, rule.levels.z, std::int64_t{ 1 } }) ||
      std::count(iterations.begin(), iterations.end(), 0) > 0 ||
      !(rule.convergenceThreshold < std::numeric_limits<float>::max()) || rule.dimension < 2)
  {
    throw GpuUnavailable("the GPU takes two or three dimensions, and at least one iteration for each level");
  }
  const Grid grid = image->GetGrid();
  SplineAxesOf(grid, FirstSize(rule), rule.dimension, rule.splineOrder, &SplineAxis::ForFitting);
  if (counted && !(counted->domain == image->domain))
  {
    throw GpuUnavailable("the mask and the image cover different pixels");
  }

  const Plan weights =
    !counted     ? confidence
    : confidence ? internal::Mask(confidence, counted, {}, {})
                 : Cast(Combine(Operation::NotEqual, counted, Constant(counted->format.type, {})), PixelType::Float32);
  const auto iterate = [=, observer = std::move(observer)](BiasSession & session) {
    return Iterate(session, grid, rule, observer);
  };
  const Grid lattice = LatticeGridOf(grid, rule);
  Step       step = BiasLatticeStep(
    Cast(image, PixelType::Float32), weights, { static_cast<int>(rule.bins), rule.workUnits, lattice, iterate });

  // Much of ITK's iteration runs on one core.
  constexpr double secondsPerPixelAndIteration = 60e-9;
  step.serialSeconds = secondsPerPixelAndIteration * std::accumulate(iterations.begin(), iterations.end(), 0.0) *
                       static_cast<double>(Volume(grid.region.Size())) /
                       static_cast<double>(Volume(lattice.region.Size()));
  return ToPlan(std::move(step));
}

Plan
plans::BiasField(const Plan & lattice, const Grid & grid, int dimension, int splineOrder, bool exponentiates)
{
  return SplineField(lattice,
                     grid,
                     SplineAxesOf(grid, lattice->domain.Size(), dimension, splineOrder, &SplineAxis::ForValues),
                     exponentiates);
}
} // namespace cudafilters::internal
