#include "cuda/derivative/Derivatives.h"

#include "cuda/derivative/Terms.cuh"
#include "cuda/device/Stencil.cuh"
#include "cuda/exact/Eigenvalues.h"
#include "cuda/exact/Libm.cuh"

/** Most pixels are zero because their eigenvalues have the wrong signs, which a few products can show. A block discards
 * those first and compacts the rest, so that full warps solve for eigenvalues. Tensors stay in registers. */
namespace cudafilters::internal
{
namespace
{
constexpr int  ObjectnessThreads = 128;
constexpr Int3 ObjectnessTile{ 64, 32, 1 };

/** Whether two eigenvalues add up to the wrong sign, by far more than any rounding. One of the two of largest magnitude
 * then has that sign. */
template <int VDimension, typename T>
__device__ bool
IsRuledOut(const Tensor<T, VDimension> & tensor, const ObjectnessRule & rule)
{
  constexpr float margin = -1e-4F;

  Tensor<float, VDimension> h{};
  float                     size = 0;
#pragma unroll
  for (std::size_t i = 0; i < h.size(); ++i)
  {
    h[i] = static_cast<float>(tensor[i]);
    size += std::fabs(h[i]);
  }
  if (const bool isInRange = 1e-30F < size && size < 1e30F; rule.objectDimension > 1 || !isInRange)
  {
    return false;
  }
  const float scale = (rule.isBright ? 1.F : -1.F) / size;
#pragma unroll
  for (float & entry : h)
  {
    entry *= scale;
  }

  if constexpr (VDimension == 2)
  {
    return -(h[0] + h[2]) < margin;
  }
  else
  {
    // Subtracting the trace from the diagonal negates those sums. None is negative unless an invariant is.
    const auto [xx, xy, xz, yy, yz, zz] = h;
    const Triple<float> d{ -(yy + zz), -(xx + zz), -(xx + yy) };
    const float         minors = d.x * d.y + d.x * d.z + d.y * d.z - xy * xy - xz * xz - yz * yz;
    const float         determinant = Volume(d) + 2 * xy * xz * yz - d.x * yz * yz - d.y * xz * xz - d.z * xy * xy;
    return std::min(d.x + d.y + d.z, std::min(minors, determinant)) < margin;
  }
}

/** An insertion sort, which is what `std::sort` uses for so few values. So ties and NaN end up as in ITK. */
template <int VDimension>
__device__ void
SortByMagnitude(double (&values)[VDimension])
{
  SwapIf(std::fabs(values[1]) < std::fabs(values[0]), values[0], values[1]);
  if constexpr (VDimension == 3)
  {
    const bool isLeast = std::fabs(values[2]) < std::fabs(values[0]);
    SwapIf(isLeast || std::fabs(values[2]) < std::fabs(values[1]), values[1], values[2]);
    SwapIf(isLeast, values[0], values[1]);
  }
}

/** This is not inlined, so that all kernels share one copy. */
template <int VDimension, typename T>
__device__ __noinline__ double
Objectness(Tensor<T, VDimension> tensor, ObjectnessRule rule, const Libm * libm)
{
  const std::array<T, VDimension> eigenvalues = Eigenvalues<VDimension, T>(tensor);
  double                          values[VDimension];
#pragma unroll
  for (int i = 0; i < VDimension; ++i)
  {
    values[i] = eigenvalues[i];
  }
  SortByMagnitude(values);

  double squares = 0;
#pragma unroll
  for (int i = 0; i < VDimension; ++i)
  {
    if (i >= rule.objectDimension && (rule.isBright ? values[i] > 0 : values[i] < 0))
    {
      return 0;
    }
    values[i] = std::fabs(values[i]);
    squares += Square(values[i]);
  }

  // Each factor compares an eigenvalue with the geometric mean of the larger ones: alpha's the one of the object's
  // dimension, and beta's the one before it.
  const auto gaussian = [&](double square, double width) { return libm->Exp(-0.5 * square / Square(width)); };
  double     measure = 1;
#pragma unroll
  for (int i = VDimension - 2; i >= 0; --i)
  {
    const bool   isOfTwo = i + 2 < VDimension;
    const double product = isOfTwo ? values[i + 1] * values[VDimension - 1] : values[i + 1];
    const bool   isAlpha = i == rule.objectDimension;
    const double width = isAlpha ? rule.alpha : rule.beta;
    if (!isAlpha && i + 1 != rule.objectDimension)
    {
      continue;
    }
    if (product > 0 && std::fabs(width) > 0)
    {
      const double factor = gaussian(Square(values[i] / (isOfTwo ? libm->PowOfHalf(product) : product)), width);
      measure *= isAlpha ? 1 - factor : factor;
    }
    else if (!isAlpha || !(product > 0))
    {
      measure = 0;
    }
  }
  measure *= std::fabs(rule.gamma) > 0 ? 1 - gaussian(squares, rule.gamma) : 1;
  return rule.isScaled ? measure * values[VDimension - 1] : measure;
}

/** The two ways to divide by the spacing. The approximate one is faster, and suffices for IsRuledOut. */
struct ExactDivision
{
  __device__ double
  operator()(double value, const Divisor & divisor) const
  {
    return value / divisor.value;
  }
};

struct ApproximateDivision
{
  __device__ double
  operator()(double value, const Divisor & divisor) const
  {
    return value * divisor.inverse;
  }
};

template <typename T, int VDimension>
struct StoredTensors
{
  using Component = T;

  Pixels       first;
  std::int64_t channelStride;

  template <typename TDivide>
  __device__ Tensor<T, VDimension>
  operator()(const Int3 & at, TDivide /*divide*/) const
  {
    Tensor<T, VDimension> tensor{};
#pragma unroll
    for (std::size_t i = 0; i < tensor.size(); ++i)
    {
      tensor[i] = (&first.At<T>(at))[i * channelStride];
    }
    return tensor;
  }
};

template <int VDimension>
struct TensorsOfTerms
{
  using Component = double;

  Terms terms;

  template <typename TDivide>
  __device__ Tensor<double, VDimension>
  operator()(const Int3 & at, TDivide divide) const
  {
    Tensor<double, VDimension> tensor{};
#pragma unroll
    for (int i = 0; i < static_cast<int>(tensor.size()); ++i)
    {
      tensor[i] = static_cast<float>(divide(terms(i, at), terms.divisors[i]));
    }
    return tensor;
  }
};

template <typename T, int VDimension>
struct TensorsOfPixels
{
  using Component = double;

  Pixels  input;
  Divisor divisors[MostTerms];

  TensorsOfPixels(const Pixels & pixels, const Spacing & spacing)
    : input(pixels)
  {
    for (int i = 0, entry = 0; i < VDimension; ++i)
    {
      for (int j = i; j < VDimension; ++j)
      {
        divisors[entry++] = Divisor((i == j ? 1 : 4) * spacing[i] * spacing[j]);
      }
    }
  }

  template <typename TDivide>
  __device__ Tensor<double, VDimension>
  operator()(const Int3 & at, TDivide divide) const
  {
    const Stencil<T>           u(input, at);
    Tensor<double, VDimension> tensor{};
    int                        entry = 0;
#pragma unroll
    for (int i = 0; i < VDimension; ++i)
    {
#pragma unroll
      for (int j = i; j < VDimension; ++j, ++entry)
      {
        tensor[entry] =
          divide(i == j ? u(Along(i)) + u(Int3{} - Along(i)) - 2.0 * u({}) : u.Corners(i, j), divisors[entry]);
      }
    }
    return tensor;
  }
};

/** `least` has no data if there is none. */
template <int VDimension, typename TTensors>
__global__ void
__launch_bounds__(ObjectnessThreads)
  ObjectnessKernel(TTensors tensors, Pixels least, Pixels output, Tiling tiling, ObjectnessRule rule, const Libm * libm)
{
  using Component = typename TTensors::Component;
  const Int3 origin = tiling.Origin();
  const auto pixelOf = [&](int place) { return origin + Int3{ place % ObjectnessTile.x, place / ObjectnessTile.x }; };
  const auto store = [&](const Int3 & at, double measure) {
    VisitPixelType(output.type, [&](auto zero) {
      using T = decltype(zero);
      output.At<T>(at) =
        least.data != nullptr ? std::max(least.At<T>(at), CastPixel<T>(measure)) : CastPixel<T>(measure);
    });
  };

  int &       count = *SharedMemory<int>();
  int * const candidates = &count + 1;
  if (ThreadIndex() == 0)
  {
    count = 0;
  }
  __syncthreads();
  for (int place = ThreadIndex(); place < ObjectnessTile.x * ObjectnessTile.y; place += ObjectnessThreads)
  {
    if (const Int3 at = pixelOf(place); output.Has(at))
    {
      if (IsRuledOut<VDimension, Component>(tensors(at, ApproximateDivision{}), rule))
      {
        store(at, 0);
      }
      else
      {
        candidates[atomicAdd(&count, 1)] = place;
      }
    }
  }
  __syncthreads();
  for (int candidate = ThreadIndex(); candidate < count; candidate += ObjectnessThreads)
  {
    const Int3 at = pixelOf(candidates[candidate]);
    store(at, Objectness<VDimension, Component>(tensors(at, ExactDivision{}), rule, libm));
  }
}

template <int VDimension, typename TTensors>
void
LaunchObjectness(const Operands &       operands,
                 const TTensors &       tensors,
                 const ObjectnessRule & rule,
                 const Pixels &         least = {})
{
  const Tiling tiling(operands.output.region.Size(), ObjectnessTile);
  Launch(ObjectnessKernel<VDimension, TTensors>,
         { tiling.Blocks(), ObjectnessThreads, sizeof(int) * (1 + Volume(ObjectnessTile)) },
         operands.stream,
         tensors,
         least,
         Pixels(operands.output),
         tiling,
         rule,
         static_cast<const Libm *>(operands.table));
}

Launcher
ObjectnessLauncher(std::function<void(const Operands &)> enqueue)
{
  return { "eigenvalues", 2000, { 1, 1, 1 }, std::move(enqueue), Libm::OfHost().ToTable() };
}
} // namespace

Plan
ObjectnessOfTensors(const Plan & tensors, const ObjectnessRule & rule, PixelType type)
{
  Launcher launcher = ObjectnessLauncher([rule](const Operands & operands) {
    const View & input = operands.input;
    VisitRealType(input.format.type, [&](auto zero) {
      VisitDimension(DimensionOfHessian(input.format.channels), [&](auto dimension) {
        const StoredTensors<decltype(zero), dimension> stored{ Pixels(input, operands.output), input.channelStride };
        LaunchObjectness<dimension>(operands, stored, rule);
      });
    });
  });
  launcher.mixesChannels = true;
  Step step = StepAfter(tensors);
  step.format = { type };
  return ToPlan(step, launcher);
}

Plan
ObjectnessOfPixels(const Plan & input, int dimension, const ObjectnessRule & rule, PixelType type)
{
  const auto enqueue = [=, spacing = input->spacing](const Operands & operands) {
    VisitRealType(operands.input.format.type, [&](auto zero) {
      VisitDimension(dimension, [&](auto axes) {
        const TensorsOfPixels<decltype(zero), axes> tensors{ Pixels(operands.input, operands.output), spacing };
        LaunchObjectness<axes>(operands, tensors, rule);
      });
    });
  };
  Step step = StepAfter(input, StencilReach(dimension));
  step.format.type = type;
  return ToPlan(step, ObjectnessLauncher(enqueue));
}

Plan
ObjectnessOfTerms(const Plans & terms, const ObjectnessRule & rule, const Plan & least)
{
  const auto enqueue = [rule, hessian = HessianTerms(terms)](const Operands & operands) {
    VisitDimension(DimensionOfHessian(hessian.count), [&](auto dimension) {
      const TensorsOfTerms<dimension> tensors{ hessian.At(operands) };
      LaunchObjectness<dimension>(operands, tensors, rule, Pixels(operands.input, operands.output));
    });
  };

  // Graphs go depth first, so this order finishes one scale before it begins the next.
  Plans inputs{ least };
  inputs.insert(inputs.end(), terms.begin(), terms.end());
  return ToPlan(StepOver(inputs, least->format.type), ObjectnessLauncher(enqueue));
}
} // namespace cudafilters::internal
