#include "wrapping/catalog/Run.h"
#include "wrapping/cli/Commands.h"

#include "cuda/runtime/Device.h"
#include "itkMultiThreaderBase.h"
#include "itkVersion.h"

#include <iomanip>
#include <iostream>
#include <random>

namespace cudafilters::cli
{
namespace
{
/** Smooth blobs, with noise from -1000 to 1000 as in a CT, or as a mask. */
template <typename T>
AnyImage
MakeVolume(std::int64_t side)
{
  const Region        region{ {}, { side, side, side } };
  AnyImage            image = AnyImage{ { PixelTypeOf<T>() }, 3, region }.Allocated();
  T *                 pixel = image.Data<T>();
  std::vector<double> wave(side);
  std::generate(wave.begin(), wave.end(), [step = 0]() mutable { return std::sin(0.09 * step++); });
  std::minstd_rand random; // NOLINT(bugprone-random-generator-seed, cert-msc51-cpp)
  ForEachIndex(region, [&](const Index & at) {
    const double blobs = wave[at.x] * wave[at.y] * wave[at.z];
    *pixel++ = sizeof(T) == 1 ? static_cast<T>(blobs > 0.2)
                              : static_cast<T>(900 * blobs + static_cast<double>(random() % 200) - 100);
  });
  return image;
}

template <typename TWork>
double
MillisecondsOf(TWork work)
{
  const Clock::time_point start = Clock::now();
  work();
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/** Returns whether the pixels are equal. */
bool
PrintRow(const std::string & title, const Call & call, const AnyImage & image)
{
  Recipe recipe({ image });
  recipe.SetResult(recipe.Add(call, { 0 }));
  AnyImage            ours;
  AnyImage            itks;
  std::vector<double> times(7);
  std::generate(times.begin(), times.end(), [&] {
    ours = {};
    return MillisecondsOf([&] { ours = Run(recipe, { image }, { DeviceMode::Gpu }).image; });
  });
  std::sort(times.begin(), times.end());
  const double time = times[times.size() / 2];
  const double itkTime = MillisecondsOf([&] { itks = RunWithItk(recipe, { image }); });
  const bool   areEqual = CountDifferences(ours, itks) == 0;
  std::cout << std::left << std::setw(38) << title << std::right << std::fixed << std::setprecision(1) << std::setw(10)
            << itkTime << std::setw(10) << time << std::setw(10) << itkTime / time
            << (areEqual ? "  equal\n" : "  DIFFER\n") << std::flush;
  return areEqual;
}
} // namespace

ExitStatus
RunBenchmark(std::int64_t side)
{
  CheckEnvironment();
  const DeviceInfo & device = GetDeviceInfo();
  if (!device.problem.empty())
  {
    throw std::runtime_error("benchmark: there is no GPU to time, since " + device.problem);
  }
  std::cout << device.name << " beside ITK " << itk::Version::GetITKVersion() << " on "
            << itk::MultiThreaderBase::GetGlobalDefaultNumberOfThreads() << " threads, for " << side << " x " << side
            << " x " << side
            << " voxels.\nTimes are milliseconds from host memory to host memory, once CUDA has started.\n\n"
            << "Filter                                       ITK       GPU  Speed-up  Pixels\n";

  const AnyImage ct = MakeVolume<std::int16_t>(side);
  const AnyImage reals = MakeVolume<float>(side);
  const AnyImage mask = MakeVolume<std::uint8_t>(side);
  const auto     sized = [](std::string_view filter, const auto & key, double size) {
    return Call(filter).Set(key, LengthsOf(Triple<double>{ size, size, size }));
  };
  const std::tuple<std::string, Call, AnyImage> rows[] = {
    { "Median, radius 2, int16", sized("Median", key::Radius, 2), ct },
    { "Mean, radius 2, float", sized("Mean", key::Radius, 2), reals },
    { "Gaussian, sigma 2, float", sized("DiscreteGaussian", key::Sigma, 2), reals },
    { "Recursive Gaussian, sigma 4, float", sized("SmoothingRecursiveGaussian", key::Sigma, 4), reals },
    { "Grey dilation, radius 3, int16", sized("GrayscaleDilate", key::Radius, 3), ct },
    { "Binary dilation, radius 5", sized("BinaryDilate", key::Radius, 5).Offer(key::Binary, 1), mask },
    { "Connected components", Call("ConnectedComponent"), mask },
    { "Signed distance", Call("SignedMaurerDistanceMap"), mask },
  };
  bool areEqual = true;
  for (const auto & [title, call, image] : rows)
  {
    areEqual = PrintRow(title, call, image) && areEqual;
  }
  return areEqual ? Success : PixelsDiffer;
}
} // namespace cudafilters::cli
