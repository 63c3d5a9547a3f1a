#include "cuda/diffusion/Diffusion.h"

#include "cuda/device/PerPixel.cuh"
#include "cuda/device/Stencil.cuh"
#include "cuda/exact/Libm.cuh"

/** The flux into a pixel is the flux out of its neighbour, so each is computed once. A thread walks a few rows through
 * some slices, and gets the flux along x from the lane before it. A warp's first lane only supplies that. */
namespace cudafilters::internal
{
namespace
{
constexpr int  DiffusionWarps = 4;
constexpr int  RowsPerThread = 2;
constexpr Int3 DiffusionTile{ WarpSize - 1, DiffusionWarps * RowsPerThread, 8 };

template <typename T>
__device__ T
Advance(T pixel, double update, double timeStep)
{
  return pixel + static_cast<T>(static_cast<T>(update) * timeStep);
}

template <typename T, int VDimension, Flux VFlux>
struct Fluxes
{
  Stencil<T, 1, RowsPerThread> u;
  Triple<double>               scales;
  double                       k;
  const Libm *                 libm;

  __device__ double
  Forward(const Int3 & at, int axis) const
  {
    return (u(at + Along(axis)) - u(at)) * scales[axis];
  }

  /** The central difference along an axis. Its sign does not matter to the callers. */
  __device__ double
  Central(const Int3 & at, int axis) const
  {
    return scales[axis] * (VFlux == Flux::Curvature ? static_cast<T>(u.ThreeTaps(at, axis, 0.5))
                                                    : (u(at + Along(axis)) - u(at - Along(axis))) / 2);
  }

  /** The flux from this pixel to the next one along the axis. */
  __device__ double
  OutOf(const Int3 & at, int axis) const
  {
    const double forward = Forward(at, axis);
    double       squares = VFlux == Flux::Curvature ? Square(forward) : 0;
#pragma unroll
    for (int other = 0; other < VDimension; ++other)
    {
      if (other != axis)
      {
        const double across = Central(at, other) + Central(at + Along(axis), other);
        squares += VFlux == Flux::Curvature ? 0.25 * across * across : 0.25 * Square(across);
      }
    }
    const double conductance =
      k == 0 ? 0 : libm->Exp((VFlux == Flux::Curvature ? squares : Square(forward) + squares) / k);
    return (VFlux == Flux::Curvature ? forward / std::sqrt(1e-10 + squares) : forward) * conductance;
  }

  __device__ double
  Update(const Int3 & at, double divergence) const
  {
    if (VFlux == Flux::Gradient)
    {
      return divergence;
    }
    double upwind = 0;
#pragma unroll
    for (int axis = 0; axis < VDimension; ++axis)
    {
      const double backward = Forward(at - Along(axis), axis);
      const double forward = Forward(at, axis);
      upwind += divergence > 0 ? Square(std::min(backward, 0.0)) + Square(std::max(forward, 0.0))
                               : Square(std::max(backward, 0.0)) + Square(std::min(forward, 0.0));
    }
    return std::sqrt(upwind) * divergence;
  }
};

template <typename T, int VDimension, Flux VFlux>
__global__ void
__launch_bounds__(DiffusionWarps * WarpSize) DiffusionKernel(Pixels         input,
                                                             Pixels         output,
                                                             Tiling         tiling,
                                                             DiffusionRule  rule,
                                                             const double * mean,
                                                             const Libm *   libm)
{
  const int    lane = ThreadIndex() % WarpSize;
  const Int3   first = tiling.Origin() + Int3{ lane - 1, ThreadIndex() / WarpSize * RowsPerThread };
  const double k = static_cast<T>(*mean * rule.conductance * rule.conductance * -2);

  double fromBelow[RowsPerThread]{};
  for (Int3 at = first; at.z < std::min(first.z + DiffusionTile.z, output.end.z); ++at.z)
  {
    const Fluxes<T, VDimension, VFlux> fluxes{ { input, at }, rule.differences.scales, k, libm };
    double                             fromBehind = fluxes.OutOf({ 0, -1 }, 1);
#pragma unroll
    for (int row = 0; row < RowsPerThread; ++row)
    {
      const Int3   pixel{ 0, row };
      const double alongX = fluxes.OutOf(pixel, 0);
      const double alongY = fluxes.OutOf(pixel, 1);
      double       divergence = 0 + (alongX - __shfl_up_sync(~0U, alongX, 1)) + (alongY - fromBehind);
      fromBehind = alongY;
      if constexpr (VDimension == 3)
      {
        const double alongZ = fluxes.OutOf(pixel, 2);
        divergence += alongZ - (at.z == first.z ? fluxes.OutOf(pixel - Along(2), 2) : fromBelow[row]);
        fromBelow[row] = alongZ;
      }
      if (lane > 0 && output.Has(at + pixel))
      {
        output.At<T>(at + pixel) = Advance(fluxes.u(pixel), fluxes.Update(pixel, divergence), rule.timeStep);
      }
    }
  }
}

template <typename T, int VDimension>
struct FlowByCurvature
{
  Pixels         input;
  Triple<double> scales;
  double         timeStep;

  __device__ T
  operator()(const Int3 & at) const
  {
    const Stencil<T> u(input, at);
    double           first[VDimension];
    double           second[VDimension];
    double           squares = 0;
#pragma unroll
    for (int i = 0; i < VDimension; ++i)
    {
      first[i] = 0.5 * (u(Along(i)) - u(Int3{} - Along(i))) * scales[i];
      second[i] = (u(Along(i)) - 2 * u({}) + u(Int3{} - Along(i))) * Square(scales[i]);
      squares += Square(first[i]);
    }

    double update = 0;
#pragma unroll
    for (int i = 0; i < VDimension; ++i)
    {
      const double others = second[(i + 1) % VDimension] + (VDimension == 3 ? second[(i + 2) % VDimension] : 0);
      update += others * Square(first[i]);
    }
#pragma unroll
    for (int i = 0; i < VDimension; ++i)
    {
#pragma unroll
      for (int j = i + 1; j < VDimension; ++j)
      {
        update -= 2 * first[i] * first[j] * (0.25 * u.Corners(i, j) * scales[i] * scales[j]);
      }
    }
    return Advance(u({}), squares < 1e-9 ? 0 : update / squares, timeStep);
  }
};
} // namespace

Plan
Diffuse(const Plan & input, const Plan & meanSquaredGradient, const DiffusionRule & rule)
{
  const auto kernel = VisitRealType(input->format.type, [&](auto zero) {
    return VisitDimension(rule.differences.dimension, [&](auto dimension) {
      using T = decltype(zero);
      return rule.flux == Flux::Gradient ? DiffusionKernel<T, dimension, Flux::Gradient>
                                         : DiffusionKernel<T, dimension, Flux::Curvature>;
    });
  });
  const auto enqueue = [=](const Operands & operands) {
    const Tiling tiling(operands.output.region.Size(), DiffusionTile);
    Launch(kernel,
           { tiling.Blocks(), DiffusionWarps * WarpSize },
           operands.stream,
           Pixels(operands.input, operands.output),
           Pixels(operands.output),
           tiling,
           rule,
           reinterpret_cast<const double *>(operands.otherInputs.front().data),
           static_cast<const Libm *>(operands.table));
  };
  Step step = StepAfter(input, StencilReach(rule.differences.dimension));
  step.inputs.push_back(meanSquaredGradient);
  step.prepare = [enqueue, libm = &Libm::OfHost()](const DeviceLimits &) {
    return Launcher{ "shared fluxes", 800, Convert<std::int64_t>(DiffusionTile), enqueue, libm->ToTable() };
  };
  return ToPlan(step);
}

Plan
CurvatureFlow(const Plan & input, const Differences & differences, double timeStep)
{
  const auto enqueue = [=](const Operands & operands) {
    VisitRealType(operands.input.format.type, [&](auto zero) {
      VisitDimension(differences.dimension, [&](auto dimension) {
        const FlowByCurvature<decltype(zero), dimension> flow{ Pixels(operands.input, operands.output),
                                                               differences.scales,
                                                               timeStep };
        LaunchPerPixel<2>(operands.output, operands.stream, flow);
      });
    });
  };
  return ToPlan(StepAfter(input, StencilReach(differences.dimension)), { "stencil", 250, { 1, 1, 1 }, enqueue });
}
} // namespace cudafilters::internal
