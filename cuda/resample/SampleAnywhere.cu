#include "cuda/resample/SampleAnywhere.h"

#include "cuda/device/Stencil.cuh"
#include "cuda/resample/AnySamples.cuh"
#include "cuda/resample/Places.cuh"
#include "cuda/resample/WideInterpolators.cuh"

namespace cudafilters::internal
{
namespace
{
/** The nearest pixel, the linear blend, or the label that has the greatest share in that. */
template <int VDimension>
struct NarrowWindow
{
  AnySamples    samples;
  Interpolation kind;

  /** Of equal shares, the lowest label's wins. */
  template <typename TCorners>
  __device__ static double
  Vote(const TCorners & corners)
  {
    double winner = 0;
    double most = 0;
#pragma unroll
    for (const double label : corners.values)
    {
      TCorners mask = corners;
#pragma unroll
      for (double & value : mask.values)
      {
        value = value == label ? 1 : 0;
      }
      if (const double share = mask.Value(); share > most || (share == most && share > 0 && label < winner))
      {
        winner = label;
        most = share;
      }
    }
    return winner;
  }

  __device__ double
  operator()(const Point & place) const
  {
    if (kind == Interpolation::Nearest)
    {
      return samples.NearestTo<VDimension>(place);
    }
    const auto corners = samples.CornersAround<VDimension>(place);
    return kind == Interpolation::Linear ? corners.Value() : Vote(corners);
  }
};

template <int VDimension>
struct SplineWindow
{
  CubicSpline<VDimension> spline;

  __device__ double
  operator()(const Point & place) const
  {
    return spline(place).Value();
  }
};

/** What a launch needs besides its interpolator. */
struct Surroundings
{
  /** After warps: the points, which still have to pass the steps. */
  PointPixels        points;
  const AffineStep * steps;
  std::size_t        stepCount;

  /** Otherwise: the rows, the launch's first column in the whole output, and that output's width. */
  const RowPath * paths;
  int             firstColumn;
  double          width;

  Cover cover;

  /** Beyond the cover: the value, or else the nearest pixel of the image. */
  bool       hasOutside;
  PixelValue outside;
  AnySamples image;
};

template <int VDimension, typename TInterpolator>
void
EnqueueInterpolator(Stream stream, const View & view, const Surroundings & around, const TInterpolator & interpolate)
{
  const Pixels output(view);
  ForEachPixel(stream, view.region.Size(), [=] __device__(const Int3 & at) {
    Point place;
    if (around.points.pixels.data != nullptr)
    {
      place = ApplyInTurn(around.steps, around.stepCount, around.points.Get<VDimension>(at));
    }
    else
    {
      const RowPath path = around.paths[std::int64_t{ at.z } * output.end.y + at.y];
      place = path.start + (around.firstColumn + at.x) / around.width * path.length;
    }
    const bool   isInside = around.cover.Has<VDimension>(place);
    const double sample = isInside            ? interpolate(place)
                          : around.hasOutside ? 0
                                              : around.image.NearestTo<VDimension>(place);
    VisitPixelType(output.type, [&](auto zero) {
      using T = decltype(zero);
      output.At<T>(at) = isInside || !around.hasOutside ? SaturateSample<T>(sample)
                                                        : BitCast<T>(static_cast<BitsOf<T>>(around.outside.bits));
    });
  });
}

/** An interpolator, with what it needs on the device. */
class Sampler
{
public:
  /** Appends its constants to the launcher's table. */
  Sampler(const Plan & input, const Resampling & resampling, Launcher & launcher)
    : m_Rule(resampling.interpolator)
  {
    const int dimension = resampling.dimension;
    switch (m_Rule.kind)
    {
      case Interpolation::Sinc:
        PrepareSinc(launcher);
        break;
      case Interpolation::Gaussian:
      case Interpolation::LabelGaussian:
        PrepareGaussian(*input, dimension, launcher);
        break;
      case Interpolation::CubicSpline:
        m_Reach = 4;
        m_OperationsPerAxis = 50;
        m_Taps = 4;
        break;
      case Interpolation::LabelLinear:
        if (SizeOf(input->format.type) == sizeof(double) && !IsFloatingPoint(input->format.type))
        {
          throw GpuUnavailable("the GPU blends no labels of 64 bits");
        }
        break;
      default:
        break;
    }
  }

  /** The image that it reads. */
  Plan
  SourceFor(const Plan & input, int dimension) const
  {
    const std::int64_t radius = m_Rule.sinc.radius;
    switch (m_Rule.kind)
    {
      case Interpolation::Sinc:
        return Cast(Pad(input,
                        StencilReach(dimension) * Extent{ radius, radius, radius },
                        { m_Rule.sinc.isZeroBeyond ? Border::Kind::Constant : Border::Kind::Clamp }),
                    PixelType::Float64);
      case Interpolation::Gaussian:
      case Interpolation::LabelGaussian:
        return Cast(input, PixelType::Float64);
      case Interpolation::CubicSpline:
        return SplineCoefficients(input);
      default:
        return input;
    }
  }

  std::int64_t
  Reach() const
  {
    return m_Reach;
  }

  double
  DoubleOperations(int dimension) const
  {
    return dimension * m_OperationsPerAxis + (dimension + 1) * std::pow(m_Taps, dimension);
  }

  template <int VDimension>
  void
  Enqueue(const Operands & operands, const View & source, const View & output, const Surroundings & around) const
  {
    const auto launch = [&](const auto & interpolate) {
      EnqueueInterpolator<VDimension>(operands.stream, output, around, interpolate);
    };
    const Samples<double> samples(source);
    switch (m_Rule.kind)
    {
      case Interpolation::Sinc:
        return launch(WindowedSinc<VDimension>{ samples, m_Rule.sinc, InTable<Trigonometry>(operands, m_Functions) });
      case Interpolation::Gaussian:
      case Interpolation::LabelGaussian:
        return launch(GaussianWindow<VDimension>{ samples,
                                                  m_Cutoff,
                                                  m_Scale,
                                                  { InTable<Libm>(operands, m_Functions),
                                                    InTable<Logarithms>(operands, m_Logarithms),
                                                    m_Rule.gaussian.logRootOfPi },
                                                  m_Rule.kind == Interpolation::LabelGaussian });
      case Interpolation::CubicSpline:
        return launch(SplineWindow<VDimension>{ { samples } });
      default:
        return launch(NarrowWindow<VDimension>{ AnySamples(source), m_Rule.kind });
    }
  }

private:
  void
  PrepareSinc(Launcher & launcher)
  {
    if (m_Rule.sinc.radius < 1 || m_Rule.sinc.radius > WidestSincRadius)
    {
      throw GpuUnavailable("the GPU takes a windowed sinc of radius 1 to " + std::to_string(WidestSincRadius));
    }
    m_Functions = AppendToTable(launcher, std::vector{ Trigonometry::OfHost() });
    m_Reach = m_Rule.sinc.radius + 1;
    m_Taps = 2 * m_Rule.sinc.radius;
    m_OperationsPerAxis = 120 * m_Taps;
  }

  void
  PrepareGaussian(const Step & input, int dimension, Launcher & launcher)
  {
    if (!(input.domain.begin == Index{}))
    {
      throw GpuUnavailable("ITK's Gaussian is off centre in an image whose first index is not zero");
    }
    for (int axis = 0; axis < dimension; ++axis)
    {
      const double sigma = m_Rule.gaussian.sigma[axis];
      m_Scale[axis] = 1 / (std::sqrt(2.0) * sigma / input.spacing[axis]);
      m_Cutoff[axis] = sigma * m_Rule.gaussian.alpha / input.spacing[axis];
      const bool fits = m_Cutoff[axis] >= 1e-3 && 2 * m_Cutoff[axis] + 3 <= MostGaussianTaps && m_Scale[axis] > 0 &&
                        m_Scale[axis] < 1e6;
      if (!fits)
      {
        throw GpuUnavailable("the GPU takes a Gaussian that is cut off within 14 pixels");
      }
      m_Reach = std::max(m_Reach, static_cast<std::int64_t>(m_Cutoff[axis]) + 2);
      m_Taps = std::max(m_Taps, 2 * m_Cutoff[axis] + 1);
    }
    m_OperationsPerAxis = 600 * (m_Taps + 1);
    m_Functions = AppendToTable(launcher, std::vector{ Libm::OfHost() });
    m_Logarithms = AppendToTable(launcher, std::vector{ Logarithms::OfHost() });
  }

  Interpolator m_Rule;
  std::int64_t m_Reach = 1;
  double       m_Taps = 2;
  double       m_OperationsPerAxis = 10;
  Point        m_Cutoff;
  Point        m_Scale;

  /** Offsets in the table. */
  std::size_t m_Functions = 0;
  std::size_t m_Logarithms = 0;
};
} // namespace

const char *
AlgorithmOf(Interpolation interpolation)
{
  constexpr const char * names[]{ "nearest samples",  "linear samples", "spline samples", "sinc samples",
                                  "Gaussian samples", "Gaussian votes", "linear votes" };
  return names[static_cast<int>(interpolation)];
}

Step
ResamplingStep(const Plan & source, const Resampling & resampling, std::int64_t reach)
{
  Step step = StepAfter(source);
  step.format.type = resampling.type;
  step.domain = resampling.output.region;
  step.spacing = resampling.output.spacing;
  step.placement = resampling.output.placement;
  if (resampling.warps.empty() && !resampling.outside.empty())
  {
    step.reach = StencilReach(resampling.dimension) * Extent{ reach, reach, reach };
    step.toInputs = MapOf(resampling.steps, step.domain);
  }
  return step;
}

Plan
SampleAnywhere(const Plan & input, const Resampling & resampling)
{
  Launcher launcher{ AlgorithmOf(resampling.interpolator.kind) };
  launcher.SetTable(resampling.steps);
  const Sampler sampler(input, resampling, launcher);
  const int     dimension = resampling.dimension;
  const bool    bends = !resampling.warps.empty();

  // The inputs are the source; the image, to extrapolate from; and the points after the warps.
  Step step = ResamplingStep(sampler.SourceFor(input, dimension), resampling, sampler.Reach());
  if (resampling.outside.empty())
  {
    step.inputs.push_back(input);
  }
  step.wholeInputs = step.toInputs ? 0 : step.inputs.size();
  if (bends)
  {
    step.inputs.push_back(WarpedPoints(resampling));
  }
  step.doubleOperations = sampler.DoubleOperations(dimension) * step.format.channels;
  step.serialSeconds = (40e-9 + 0.5e-9 * step.doubleOperations) / 16;

  launcher.cost = 100 + 2 * step.doubleOperations;
  launcher.mixesChannels = true;
  launcher.scratchBytes = RowPathBytes;
  launcher.enqueue = [=,
                      whole = step.domain,
                      stepCount = resampling.steps.size(),
                      outside = resampling.outside,
                      cover = Cover(input->domain)](const Operands & operands) {
    if (!bends)
    {
      EnqueueRowPaths(operands, whole, stepCount);
    }
    for (int channel = 0; channel < operands.output.format.channels; ++channel)
    {
      const View         source = operands.input.Channel(channel);
      const Surroundings around{ bends ? PointPixels(operands.otherInputs.back(), operands.output) : PointPixels(),
                                 static_cast<const AffineStep *>(operands.table),
                                 stepCount,
                                 static_cast<const RowPath *>(operands.scratch),
                                 static_cast<int>(operands.output.region.begin.x - whole.begin.x),
                                 static_cast<double>(whole.Size().x),
                                 cover,
                                 !outside.empty(),
                                 outside.empty() ? PixelValue() : outside[channel % outside.size()],
                                 AnySamples(outside.empty() ? operands.otherInputs.front().Channel(channel) : source) };
      VisitDimension(dimension, [&](auto axes) {
        sampler.Enqueue<axes>(operands, source, operands.output.Channel(channel), around);
      });
    }
  };
  return ToPlan(step, launcher);
}
} // namespace cudafilters::internal
