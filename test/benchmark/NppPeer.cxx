// Prints the milliseconds that NPP takes for a 2-D workload, or "-" if it has no such filter.
#include "plans/itkCudaLinearPlans.h"
#include "test/benchmark/Workload.h"

#include <cuda_runtime.h>
#include <iostream>
#include <nppi_filtering_functions.h>
#include <nppi_morphological_operations.h>

namespace cudafilters::benchmark
{
namespace
{

using NppCall = std::function<NppStatus()>;

template <typename T>
T *
OnDevice(std::size_t count, const T * values = nullptr)
{
  void * data = nullptr;
  if (cudaMalloc(&data, sizeof(T) * std::max<std::size_t>(count, 1)) != cudaSuccess)
  {
    throw std::bad_alloc();
  }
  if (values != nullptr)
  {
    cudaMemcpy(data, values, sizeof(T) * count, cudaMemcpyHostToDevice);
  }
  return static_cast<T *>(data);
}

NppStreamContext
DefaultContext()
{
  cudaDeviceProp card{};
  cudaGetDeviceProperties(&card, 0);
  return { nullptr,
           0,
           card.multiProcessorCount,
           card.maxThreadsPerMultiProcessor,
           card.maxThreadsPerBlock,
           card.sharedMemPerBlock,
           card.major,
           card.minor,
           0,
           0 };
}

/** NPP names its functions by pixel type. */
template <typename T, typename... TFunctions>
auto
ForType(TFunctions... forBytesShortsAndFloats)
{
  return std::get<sizeof(T) / 2>(std::tuple(forBytesShortsAndFloats...));
}

/** The image lies in the middle of a larger buffer, so NPP may use its filters without border handling too. */
template <typename T>
std::vector<NppCall>
MakeCalls(const Call & settings, const AnyImage & image)
{
  const std::string_view    filter = settings.GetFilter().name;
  const double              sigma = settings.Takes(key::Sigma) ? settings[key::Sigma].front().number : 1;
  const Call                defaults("DiscreteGaussian");
  constexpr int             itksWidest = 32;
  const bool                gaussian = filter == "DiscreteGaussian";
  const std::vector<double> taps =
    GaussianWeights(0, sigma * sigma, defaults[Key<double>("maximum-error")], itksWidest).values;
  const Int3 radius = Convert<int>(
    gaussian ? Extent{ static_cast<std::int64_t>(sigma), static_cast<std::int64_t>(sigma) } : RadiusOf(settings, 2));
  const NppiSize  size{ static_cast<int>(image.region.end.x), static_cast<int>(image.region.end.y) };
  const NppiSize  window{ 2 * radius.x + 1, 2 * radius.y + 1 };
  const NppiPoint center{ radius.x, radius.y };
  const int       margin = RoundUp(std::max(radius.x, radius.y) + 1, 128);
  const int       pitch = RoundUp(size.width + 2 * margin, 128);
  const int       step = pitch * sizeof(T);
  const auto      newImage = [&] {
    return OnDevice<T>(static_cast<std::size_t>(pitch) * (size.height + 2 * margin)) + margin * pitch + margin;
  };
  T * in = newImage();
  T * out = newImage();
  T * between = newImage();
  cudaMemcpy2D(
    in, step, image.pixels.get(), size.width * sizeof(T), size.width * sizeof(T), size.height, cudaMemcpyHostToDevice);
  const NppStreamContext context = DefaultContext();

  if (filter == "Median")
  {
    Npp32u bytes = 0;
    ForType<T>(nppiFilterMedianGetBufferSize_8u_C1R_Ctx,
               nppiFilterMedianGetBufferSize_16u_C1R_Ctx,
               nppiFilterMedianGetBufferSize_32f_C1R_Ctx)(size, window, &bytes, context);
    const auto median =
      ForType<T>(nppiFilterMedian_8u_C1R_Ctx, nppiFilterMedian_16u_C1R_Ctx, nppiFilterMedian_32f_C1R_Ctx);
    return { [=, scratch = OnDevice<Npp8u>(bytes)] {
      return median(in, step, out, step, size, window, center, scratch, context);
    } };
  }
  if (filter == "Mean")
  {
    const auto box = ForType<T>(nppiFilterBox_8u_C1R_Ctx, nppiFilterBox_16u_C1R_Ctx, nppiFilterBox_32f_C1R_Ctx);
    const auto bordered =
      ForType<T>(nppiFilterBoxBorder_8u_C1R_Ctx, nppiFilterBoxBorder_16u_C1R_Ctx, nppiFilterBoxBorder_32f_C1R_Ctx);
    return { [=] { return box(in, step, out, step, size, window, center, context); },
             [=] {
               return bordered(in, step, size, {}, out, step, size, window, center, NPP_BORDER_REPLICATE, context);
             } };
  }
  if (gaussian)
  {
    const auto    count = static_cast<int>(taps.size());
    const float * weights = OnDevice(taps.size(), std::vector<float>(taps.begin(), taps.end()).data());
    const auto    gauss = ForType<T>(
      nppiFilterGaussAdvanced_8u_C1R_Ctx, nppiFilterGaussAdvanced_16u_C1R_Ctx, nppiFilterGaussAdvanced_32f_C1R_Ctx);
    const auto rows = ForType<T>(nppiFilterRow32f_8u_C1R_Ctx, nppiFilterRow32f_16u_C1R_Ctx, nppiFilterRow_32f_C1R_Ctx);
    const auto columns =
      ForType<T>(nppiFilterColumn32f_8u_C1R_Ctx, nppiFilterColumn32f_16u_C1R_Ctx, nppiFilterColumn_32f_C1R_Ctx);
    return { [=] { return gauss(in, step, out, step, size, count, weights, context); },
             [=] {
               const NppStatus status = columns(in, step, between, step, size, weights, count, count / 2, context);
               return std::min(status, rows(between, step, out, step, size, weights, count, count / 2, context));
             } };
  }
  if (filter != "GrayscaleDilate" && filter != "BinaryDilate")
  {
    return {};
  }
  if (const Kernel * kernel = settings.Find(key::Kernel))
  {
    const std::vector<Npp8u> members(kernel->values.begin(), kernel->values.end());
    const auto               dilate = ForType<T>(nppiDilate_8u_C1R_Ctx, nppiDilate_16u_C1R_Ctx, nppiDilate_32f_C1R_Ctx);
    return { [=, mask = OnDevice(members.size(), members.data())] {
      return dilate(in, step, out, step, size, mask, window, center, context);
    } };
  }
  const auto maximum = ForType<T>(nppiFilterMax_8u_C1R_Ctx, nppiFilterMax_16u_C1R_Ctx, nppiFilterMax_32f_C1R_Ctx);
  std::vector<NppCall> calls{
    [=] { return maximum(in, step, out, step, size, window, center, context); },
    [=] {
      const NppStatus status = maximum(in, step, between, step, size, { 1, window.height }, { 0, center.y }, context);
      return std::min(status, maximum(between, step, out, step, size, { window.width, 1 }, { center.x, 0 }, context));
    }
  };
  if (radius == Int3{ 1, 1, 0 })
  {
    calls.emplace_back([=] {
      return ForType<T>(nppiDilate3x3_8u_C1R_Ctx, nppiDilate3x3_16u_C1R_Ctx, nppiDilate3x3_32f_C1R_Ctx)(
        in, step, out, step, size, context);
    });
  }
  return calls;
}

/** The median of nine runs, or one run of a slow call. Infinite if the call fails. */
double
Time(const NppCall & call)
{
  cudaEvent_t before = nullptr;
  cudaEvent_t after = nullptr;
  cudaEventCreate(&before);
  cudaEventCreate(&after);
  std::vector<float> times;
  for (int run = 0; run < 10 && (run < 2 || times.back() < 200); ++run)
  {
    cudaEventRecord(before);
    const NppStatus status = call();
    cudaEventRecord(after);
    if (status < NPP_SUCCESS || cudaEventSynchronize(after) != cudaSuccess)
    {
      return std::numeric_limits<double>::infinity();
    }
    cudaEventElapsedTime(&times.emplace_back(), before, after);
  }
  std::sort(times.begin() + 1, times.end());
  return times[(times.size() + 1) / 2];
}

void
Measure(const Workload & workload)
{
  const AnyImage & image = workload.input;
  double           best = std::numeric_limits<double>::infinity();
  VisitPixelType(image.format.type, [&](auto zero) {
    using T = decltype(zero);
    if constexpr (std::is_same_v<T, Npp8u> || std::is_same_v<T, Npp16u> || std::is_same_v<T, Npp32f>)
    {
      if (image.dimension == 2 && workload.steps.size() == 1)
      {
        for (const NppCall & call : MakeCalls<T>(workload.steps.front(), image))
        {
          best = std::min(best, Time(call));
        }
      }
    }
  });
  std::isinf(best) ? std::cout << '-' : std::cout << best;
}
} // namespace
} // namespace cudafilters::benchmark

int
main(int argc, char ** argv)
try
{
  cudafilters::benchmark::Measure({ argc > 1 ? argv[1] : "", "" });
  return 0;
}
catch (const std::exception & error)
{
  std::cerr << error.what() << '\n';
  return 1;
}
