// ITK's three functions that give a pixel's update. In two dimensions every z is zero, and changes no sum.
#include "cuda/demons/Fields.cuh"
#include "cuda/device/Stencil.cuh"
#include "cuda/resample/AnySamples.cuh"
#include "cuda/resample/Places.cuh"

namespace cudafilters::internal
{
namespace
{
constexpr double LeastDenominator = 1e-9;

__device__ Point
Turn(const Matrix & matrix, const Point & vector)
{
  return Point{} + vector.x * matrix.x + vector.y * matrix.y + vector.z * matrix.z;
}

struct MovingImage
{
  AnySamples samples;
  Cover      cover;
  AffineStep toIndices;
  Spacing    spacing;
  int        dimension;

  struct Sample
  {
    bool isInside;

    /** Zero beyond the image. */
    double value;
  };

  /** A 2-D image is a volume of one slice, in whose middle every point lies. */
  __device__ Sample
  At(const Point & point) const
  {
    const Point place = toIndices(point);
    return cover.Has<3>(place) ? Sample{ true, samples.CornersAround<3>(place).Value() } : Sample{ false, 0 };
  }

  /** The rarer forces sample in many places, which share this code. */
  __device__ __noinline__ Sample
  CallAt(const Point & point) const
  {
    return At(point);
  }

  /** Along the axes of space, over one spacing. */
  __device__ Point
  GradientAt(const Point & point) const
  {
    Point gradient;
    for (int axis = 0; axis < dimension; ++axis)
    {
      const Point  low = point - 0.5 * spacing[axis] * Along<double>(axis);
      const Point  high = point + 0.5 * spacing[axis] * Along<double>(axis);
      const Sample before = CallAt(low);
      const Sample after = CallAt(high);
      const double distance = high[axis] - low[axis];
      const bool   counts = before.isInside && after.isInside && distance > 10 * std::numeric_limits<double>::epsilon();
      gradient[axis] = counts ? (after.value - before.value) / distance : 0;
    }
    return gradient;
  }
};

struct PixelForce
{
  Point update;

  /** For the metric. */
  bool   counts;
  double difference;
};

template <typename T>
struct Demon
{
  WholeImage     image;
  const double * fixed;
  GridSteps      grid;

  /** Half the inverse of the spacing. */
  Point          halfSteps;
  MovingImage    moving;
  Matrix         toMovingAxes;
  Vectors<T>     field;
  const double * warped;

  /** What the warped image holds where it has no pixel. A pixel of that value counts as none. */
  double    gap;
  ForceRule rule;

  __device__ Point
  MappedPoint(const Int3 & at) const
  {
    return grid.toPoints(image.IndexOf(at)) + Convert<double>(field[image.OffsetOf(at)]);
  }

  __device__ bool
  IsInner(const Int3 & at, int axis, int margin = 1) const
  {
    return at[axis] >= margin && at[axis] < image.size[axis] - margin;
  }

  /** Along the image's own axes. */
  __device__ Point
  FixedGradient(const Int3 & at) const
  {
    const double * own = fixed + image.OffsetOf(at);
    Point          gradient;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis)
    {
      gradient[axis] = IsInner(at, axis) ? (own[image.Stride(axis)] - own[-image.Stride(axis)]) * halfSteps[axis] : 0;
    }
    return gradient;
  }

  __device__ Point
  WarpedGradient(const Int3 & at) const
  {
    const double * own = warped + image.OffsetOf(at);
    Point          gradient;
#pragma unroll
    for (int axis = 0; axis < 3; ++axis)
    {
      const double after = at[axis] + 1 < image.size[axis] ? own[image.Stride(axis)] : gap;
      const double before = at[axis] > 0 ? own[-image.Stride(axis)] : gap;
      if (after != gap && before != gap)
      {
        gradient[axis] = (after - before) * halfSteps[axis];
      }
      else if (after != gap || before != gap)
      {
        gradient[axis] = (after != gap ? after - *own : *own - before) / grid.spacing[axis];
      }
    }
    return gradient;
  }

  /** `scale * gradient / denominator`, unless the difference or the denominator is too small. */
  __device__ Point
  Pull(double difference, double scale, const Point & gradient) const
  {
    const double denominator = Square(difference) / rule.normalizer + Dot(gradient, gradient);
    const Point  pull = scale * gradient;
    return std::fabs(difference) < rule.leastDifference || denominator < LeastDenominator
             ? Point{}
             : Point{ pull.x / denominator, pull.y / denominator, pull.z / denominator };
  }

  __device__ PixelForce
  Classic(const Int3 & at) const
  {
    const Point               point = MappedPoint(at);
    const MovingImage::Sample sample = moving.At(point);
    if (!sample.isInside)
    {
      return {};
    }
    const double difference = fixed[image.OffsetOf(at)] - sample.value;
    const Point  gradient =
      rule.gradient == ForceGradient::Fixed ? Turn(grid.direction, FixedGradient(at)) : moving.GradientAt(point);
    return { Pull(difference, difference, gradient), true, difference };
  }

  /** Its metric is of the pixels after the update, and leaves out those near the edge. */
  __device__ PixelForce
  Symmetric(const Int3 & at) const
  {
    Point gradient = Turn(grid.direction, FixedGradient(at));
    bool  counts = true;
    for (int axis = 0; axis < field.dimension; ++axis)
    {
      const auto valueAt = [&](const Int3 & next) { return moving.CallAt(MappedPoint(next)).value; };
      gradient[axis] +=
        IsInner(at, axis) ? (valueAt(at + Along(axis)) - valueAt(at - Along(axis))) * halfSteps[axis] : 0;
      counts = counts && IsInner(at, axis, 2);
    }
    const Point  point = MappedPoint(at);
    const double value = fixed[image.OffsetOf(at)];
    const double difference = value - moving.CallAt(point).value;
    Point        update = Convert<double>(Convert<T>(Pull(difference, 2 * difference, gradient)));
    update.z = field.dimension == 3 ? update.z : 0;
    return { update, counts, value - moving.CallAt(point + update).value };
  }

  __device__ PixelForce
  Efficient(const Int3 & at) const
  {
    const std::int64_t pixel = image.OffsetOf(at);
    if (warped[pixel] == gap)
    {
      return {};
    }
    const Point first = rule.gradient == ForceGradient::MappedMoving
                          ? Turn(toMovingAxes, moving.GradientAt(MappedPoint(at)))
                        : rule.gradient == ForceGradient::WarpedMoving ? WarpedGradient(at)
                                                                       : FixedGradient(at);
    const Point twice =
      Turn(grid.direction, first + (rule.gradient == ForceGradient::Symmetric ? WarpedGradient(at) : first));
    const double difference = fixed[pixel] - warped[pixel];
    const double denominator = Dot(twice, twice) + (rule.normalizer > 0 ? Square(difference) / rule.normalizer : 0);
    const bool   rests = std::fabs(difference) < rule.leastDifference || denominator < LeastDenominator;
    return { rests ? Point{} : 2 * difference / denominator * twice, true, difference };
  }
};

/** ITK's warped image has the moving one's type. */
template <typename T>
void
EnqueueWarped(Stream stream, const Demon<T> & demon, double * warped)
{
  ForEachPixel(stream, Convert<std::int64_t>(demon.image.size), [=] __device__(const Int3 & at) {
    const MovingImage::Sample sample = demon.moving.At(demon.MappedPoint(at));
    const double              value = VisitPixelType(demon.moving.samples.type, [&](auto zero) {
      return static_cast<double>(CastPixel<decltype(zero)>(sample.value));
    });
    warped[demon.image.OffsetOf(at)] = sample.isInside ? value : demon.gap;
  });
}

template <Forces VForces, typename T>
__global__ void
__launch_bounds__(ItemThreads) ForcesKernel(const __grid_constant__ Demon<T> demon,
                                            Tiling                           tiling,
                                            Vectors<T>                       update,
                                            double *                         differences,
                                            Wide *                           skipped)
{
  const Int3 at = tiling.Origin() + Int3{ ThreadIndex() % WarpSize, ThreadIndex() / WarpSize };
  if (at.x >= demon.image.size.x || at.y >= demon.image.size.y)
  {
    return;
  }
  const PixelForce force = VForces == Forces::Classic     ? demon.Classic(at)
                           : VForces == Forces::Symmetric ? demon.Symmetric(at)
                                                          : demon.Efficient(at);
  update.Set(demon.image.OffsetOf(at), Convert<T>(force.update));
  differences[demon.image.OffsetOf(at)] = force.counts ? Square(force.difference) : 0;
  if (!force.counts)
  {
    atomicAdd(skipped, Wide{ 1 });
  }
}

template <typename T>
void
EnqueueForcesAs(Stream stream, const DemonsLayout & layout, const ForceRule & rule, const ForceImages & images)
{
  const Spacing & spacing = layout.fixed.spacing;
  const Demon<T>  demon{ WholeImage(images.fixed.region),
                         reinterpret_cast<const double *>(images.fixed.data),
                         layout.fixed,
                         { 0.5 / spacing.x, 0.5 / spacing.y, 0.5 / spacing.z },
                         { AnySamples(images.moving),
                           Cover(images.moving.region),
                           layout.moving.toIndices,
                           layout.moving.spacing,
                           layout.dimension },
                         layout.moving.inverseDirection,
                         Vectors<T>(images.field),
                         images.warped,
                         VisitPixelType(
                           images.moving.format.type,
                           [](auto zero) { return static_cast<double>(std::numeric_limits<decltype(zero)>::max()); }),
                         rule };
  if (layout.forces == Forces::Efficient)
  {
    EnqueueWarped(stream, demon, images.warped);
  }
  const Tiling tiling(images.fixed.region.Size(), PixelTile);
  FillItems(stream, { 1 }, images.skipped, Wide{});
  Launch(layout.forces == Forces::Classic     ? ForcesKernel<Forces::Classic, T>
         : layout.forces == Forces::Symmetric ? ForcesKernel<Forces::Symmetric, T>
                                              : ForcesKernel<Forces::Efficient, T>,
         { tiling.Blocks(), ItemThreads },
         stream,
         demon,
         tiling,
         Vectors<T>(images.update),
         images.differences,
         images.skipped);
}
} // namespace

void
EnqueueForces(Stream stream, const DemonsLayout & layout, const ForceRule & rule, const ForceImages & images)
{
  VisitRealType(layout.fieldType, [&](auto zero) { EnqueueForcesAs<decltype(zero)>(stream, layout, rule, images); });
}
} // namespace cudafilters::internal
