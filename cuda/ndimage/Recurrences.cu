// The running mean and the splines' coefficients, in which each pixel of a line waits for the one before.
#include "cuda/ndimage/Columns.cuh"

namespace cudafilters::internal
{
namespace
{
struct SamplePair
{
  double first;
  double second;
};

template <typename T>
struct MeanWalk
{
  LineWindow window;

  __device__ void
  operator()(const Column & column, void * /*scratch*/) const
  {
    const auto sampleAt = [&](int sample) {
      const int  place = PlaceWithin(window.border, sample - window.before, column.length);
      const auto value = static_cast<double>(column.Load<T>(std::max(place, 0)));
      return place >= 0 ? value : window.constant;
    };
    double sum = 0;
#pragma unroll 1
    for (int sample = 0; sample < window.size; ++sample)
    {
      sum += sampleAt(sample);
    }
    WalkInBatches<4>(
      column.length,
      [&](int position) { return sampleAt(position + window.size) - sampleAt(position); },
      [&](int position, double change) {
        const double mean = sum / window.size;
        column.output.type == PixelType::Float64 ? column.Store(position, mean)
                                                 : column.Store(position, CastPixel<T>(mean));
        sum += change;
      });
  }
};

/** A causal and an anticausal recursion for each pole; see Unser, Aldroubi and Eden, "B-spline signal processing: part
 * II", 1993. Each starts from its sum over the whole line, as if that went on for ever. */
struct SplineWalk
{
  SplineEnds ends;
  int        poleCount;
  double     gain;
  SamplePair poles;

  /** To the power of the distance at which the line's reflection begins. */
  SamplePair powers;

  template <typename TSampleAt>
  __device__ double
  StartCausal(int length, double pole, double farthest, TSampleAt sampleAt) const
  {
    const bool   isPeriodic = ends == SplineEnds::Periodic;
    const double first = sampleAt(0);
    double       sum = isPeriodic ? first : first + farthest * sampleAt(length - 1);
    double       power = pole;
    WalkInBatches(
      length - (ends == SplineEnds::Mirror ? 2 : 1),
      [&](int i) { return SamplePair{ sampleAt(isPeriodic ? length - 1 - i : i + 1), sampleAt(length - 2 - i) }; },
      [&](int i, const SamplePair & pair) {
        const double opposite = ends == SplineEnds::ReflectInPlace && i == length - 2 ? sum : pair.second;
        sum += power * (isPeriodic ? pair.first : pair.first + farthest * opposite);
        power *= pole;
      });
    const double rest = 1 - (isPeriodic ? power : farthest * farthest);
    return ends == SplineEnds::Reflect          ? first + sum * pole / rest
           : ends == SplineEnds::ReflectInPlace ? sum * (pole / rest) + first
                                                : sum / rest;
  }

  template <typename TKept>
  __device__ double
  StartAnticausal(int length, double pole, TKept kept) const
  {
    double last = kept(length - 1);
    if (ends != SplineEnds::Periodic)
    {
      return ends == SplineEnds::Mirror ? (pole * kept(length - 2) + last) * pole / (pole * pole - 1)
                                        : last * (pole / (pole - 1));
    }
    double power = pole;
    WalkInBatches(length - 1, kept, [&](int /*i*/, double value) {
      last += power * value;
      power *= pole;
    });
    return last * (pole / (power - 1));
  }

  __device__ void
  operator()(const Column & column, void * scratch) const
  {
    const int  length = column.length;
    const auto keptAt = [&](int position) { return &column.Kept(static_cast<double *>(scratch), position); };
    const auto kept = [&](int position) { return *keptAt(position); };
#pragma unroll 1
    for (int number = 0; number < poleCount; ++number)
    {
      const double         pole = number == 0 ? poles.first : poles.second;
      const double * const samples = number == 0 ? &column.input.At<double>(column.start) : keptAt(0);
      const std::int64_t   stride = number == 0 ? column.input.stride.y : column.count;
      const double         factor = number == 0 ? gain : 1;
      const auto           sampleAt = [&](int position) { return samples[position * stride] * factor; };

      double value = *keptAt(0) = StartCausal(length, pole, number == 0 ? powers.first : powers.second, sampleAt);
      WalkInBatches(
        length - 1,
        [&](int i) { return sampleAt(i + 1); },
        [&](int i, double sample) { *keptAt(i + 1) = value = sample + pole * value; });

      const auto finish = [&](int position) {
        number + 1 == poleCount ? column.Store(position, value) : void(*keptAt(position) = value);
      };
      value = StartAnticausal(length, pole, kept);
      finish(length - 1);
      WalkInBatches(
        length - 1,
        [&](int i) { return kept(length - 2 - i); },
        [&](int i, double causal) {
          value = pole * (value - causal);
          finish(length - 2 - i);
        });
    }
  }
};

/** The roots within the unit circle of the sampled B-spline's z-transform, to the nearest `double`. */
std::vector<double>
PolesOfOrder(int order)
{
  switch (order)
  {
    case 2:
      return { -0.1715728752538099 };
    case 3:
      return { -0.2679491924311227 };
    case 4:
      return { -0.36134122590022016, -0.013725429297339121 };
    default:
      return { -0.4305753470999738, -0.04309628820326465 };
  }
}
} // namespace

Plan
RunningMean(const Plan & input, const LineWindow & window, PixelType type)
{
  Launcher launcher{ "running sum", 80 + 20.0 * window.size / static_cast<double>(input->domain.Size()[window.axis]) };
  launcher.enqueue = [window](const Operands & operands) {
    VisitPixelType(operands.input.format.type,
                   [&](auto zero) { WalkColumns(operands, MeanWalk<decltype(zero)>{ window }); });
  };
  return Cast(ColumnStep(input, window.axis, type == input->format.type ? type : PixelType::Float64, launcher, 0),
              type);
}

Plan
SplineAlong(const Plan & input, int axis, int order, SplineEnds ends)
{
  const auto length = static_cast<double>(input->domain.Size()[axis]);
  if (length == 1)
  {
    return Cast(input, PixelType::Float64);
  }
  const std::vector<double> poles = PolesOfOrder(order);
  const double              distance = ends == SplineEnds::Mirror ? length - 1 : length;
  SplineWalk                walk{ ends,
                                  static_cast<int>(poles.size()),
                                  1,
                                  { poles.front(), poles.back() },
                                  { std::pow(poles.front(), distance), std::pow(poles.back(), distance) } };
  for (const double pole : poles)
  {
    walk.gain *= (1 - pole) * (1 - 1 / pole);
  }
  const auto enqueue = [walk](const Operands & operands) { WalkColumns(operands, walk); };
  return ColumnStep(Cast(input, PixelType::Float64),
                    axis,
                    PixelType::Float64,
                    { "spline recursion", 150, {}, enqueue },
                    sizeof(double));
}
} // namespace cudafilters::internal
