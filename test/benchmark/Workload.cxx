#include "test/benchmark/Workload.h"

#include "itkMultiThreaderBase.h"
#include "wrapping/files/ImageReader.h"

#include <map>
#include <random>
#include <regex>

namespace cudafilters::benchmark
{
namespace
{
struct TypeInfo
{
  PixelType type;
  double    top;
};

template <typename T>
T
Find(const std::map<std::string, T> & table, const std::string & name)
{
  const auto entry = table.find(name);
  if (entry == table.end())
  {
    throw std::invalid_argument("unknown part '" + name + "' in a workload's name");
  }
  return entry->second;
}

TypeInfo
FindType(const std::string & name)
{
  return Find<TypeInfo>({ { "u8", { PixelType::UInt8, 255 } },
                          { "i8", { PixelType::Int8, 127 } },
                          { "u16", { PixelType::UInt16, 65535 } },
                          { "i16", { PixelType::Int16, 4095 } },
                          { "u32", { PixelType::UInt32, 4e9 } },
                          { "i32", { PixelType::Int32, 2e9 } },
                          { "u64", { PixelType::UInt64, 1e19 } },
                          { "i64", { PixelType::Int64, 9e18 } },
                          { "f32", { PixelType::Float32, 1 } },
                          { "f64", { PixelType::Float64, 1 } } },
                        name);
}

std::string_view
FindFilter(const std::string & name)
{
  return Find<std::string_view>({ { "median", "Median" },
                                  { "rank", "Rank" },
                                  { "mean", "Mean" },
                                  { "noise", "Noise" },
                                  { "gauss", "DiscreteGaussian" },
                                  { "recursive", "SmoothingRecursiveGaussian" },
                                  { "convolve", "Convolution" },
                                  { "dilate", "GrayscaleDilate" },
                                  { "close", "GrayscaleMorphologicalClosing" },
                                  { "tophat", "WhiteTopHat" },
                                  { "binary", "BinaryDilate" },
                                  { "bilateral", "Bilateral" },
                                  { "diffuse", "GradientAnisotropicDiffusion" },
                                  { "curvature", "CurvatureAnisotropicDiffusion" },
                                  { "flow", "CurvatureFlow" },
                                  { "magnitude", "GradientMagnitudeRecursiveGaussian" },
                                  { "vesselness", "Vesselness" } },
                                name);
}

/** "5", or "5x5x2". */
Triple<double>
ParseNumbers(const std::string & text, int dimension)
{
  Triple<double>     numbers;
  std::istringstream stream(text);
  std::string        part;
  for (int axis = 0; axis < dimension; ++axis)
  {
    numbers[axis] = std::getline(stream, part, 'x') ? std::stod(part) : numbers.x;
  }
  return numbers;
}

Call
MakeCall(const std::string & filter, const std::string & shape, const std::string & size, const AnyImage & image)
{
  const Triple<double> numbers = ParseNumbers(size, image.dimension);
  Call                 call(FindFilter(filter));
  call.Offer(key::Sigma, LengthsOf(numbers)).Offer(key::Radius, LengthsOf(numbers)).Offer(key::Shape, Shape::Box);
  call.Offer(Key<int>("iterations"), static_cast<int>(numbers.x)).Offer(key::Scales, { { numbers.x } });
  call.Offer(Key<double>("time-step"), filter == "flow" ? 0.05 : std::ldexp(0.5, -image.dimension)); // As in ITK.
  if (shape == "ball" || filter == "convolve")
  {
    call.Offer(
      key::Kernel,
      MakeElement(shape == "ball" ? Shape::Ball : Shape::Box, Convert<std::int64_t>(numbers), image.dimension));
  }
  return call.Offer(Key<bool>("normalize"), true).Offer(key::Binary, 1);
}

/** `valueOfRow(y, z)` returns the function of x for that row. */
template <typename TValueOfRow>
void
Fill(const AnyImage & image, TValueOfRow valueOfRow)
{
  const Extent size = image.region.Size();
  const auto   fillRow = [&](std::int64_t row) {
    VisitPixelType(image.format.type, [&, value = valueOfRow(row % size.y, row / size.y)](auto zero) mutable {
      for (std::int64_t x = 0; x < size.x; ++x)
      {
        image.Data<decltype(zero)>()[row * size.x + x] = static_cast<decltype(zero)>(value(x));
      }
    });
  };
  itk::MultiThreaderBase::New()->ParallelizeArray(0, size.y * size.z, fillRow, nullptr);
}

void
FillWithWaves(const AnyImage & image, double top, double mean, bool isMask)
{
  std::vector<double> alongX(image.region.Size().x);
  std::generate(alongX.begin(), alongX.end(), [x = 0]() mutable { return std::sin(0.031 * x++); });
  Fill(image, [&](std::int64_t y, std::int64_t z) {
    const double across = std::sin(0.043 * static_cast<double>(y)) * std::cos(0.057 * static_cast<double>(z));
    return [&, across, random = std::mt19937(y + z * image.region.end.y)](std::int64_t x) mutable {
      const double wave = alongX[x] * across;
      return isMask ? static_cast<double>(wave > 0.3)
                    : top * (mean - 0.1 + 0.35 * wave + 0.2 * static_cast<double>(random()) * 0x1p-32);
    };
  });
}

void
FillWithCopies(const AnyImage & image, const AnyImage & source)
{
  const Extent size = source.region.Size();
  Fill(image, [&](std::int64_t y, std::int64_t z) {
    return [&, row = (z % size.z * size.y + y % size.y) * size.x](std::int64_t x) {
      return VisitPixelType(source.format.type, [&](auto zero) {
        return static_cast<double>(source.Data<decltype(zero)>()[row + x % size.x]);
      });
    };
  });
}
} // namespace

Workload::Workload(const std::string & name, const std::string & source)
{
  std::smatch parts;
  if (!std::regex_match(
        name, parts, std::regex(R"(([23])d-(?:chain|(\w+)-(r|s|n|box|ball)([\d.x]+))-(\w+)(-zero)?(?:@([\dx]+))?)")))
  {
    throw std::invalid_argument("'" + name + "' is not a workload's name, such as 2d-median-r2-u8");
  }

  const int dimension = std::stoi(parts[1]);
  const auto [type, top] = FindType(parts[5]);
  const std::string size = parts[7].matched ? parts[7].str() : dimension == 2 ? "5120x3584" : "512x512x256";
  input = AnyImage{
    { type }, dimension, { {}, Max(Convert<std::int64_t>(ParseNumbers(size, dimension)), { 1, 1, 1 }) }
  }.Allocated();
  if (source.empty())
  {
    FillWithWaves(input, top, parts[6].matched ? 0 : 0.5, parts[2] == "binary");
  }
  else
  {
    FillWithCopies(input, files::ReadImageFile(source).VolumeAt(0).Channel(0));
  }

  if (parts[2].matched)
  {
    steps = { MakeCall(parts[2], parts[3], parts[4], input) };
  }
  else
  {
    steps = { MakeCall("median", "r", "1", input),
              MakeCall("gauss", "s", "2", input),
              MakeCall("close", "ball", "3", input) };
  }
}

std::vector<std::string>
WorkloadsOfRecord()
{
  return { "2d-median-r1-f32",     "2d-median-r2-u8",     "2d-median-r3-u16",   "2d-median-r7-u8",
           "2d-median-r15-u16",    "2d-mean-r2-f32",      "2d-mean-r15-f32",    "2d-gauss-s1-f32",
           "2d-gauss-s4-f32",      "2d-dilate-box1-u8",   "2d-dilate-box15-u8", "2d-dilate-ball5-u8",
           "2d-dilate-ball25-u16", "3d-median-r1-i16",    "3d-median-r2-i16",   "3d-mean-r2-f32",
           "3d-gauss-s2-f32",      "3d-recursive-s4-f32", "3d-dilate-box5-i16", "3d-dilate-ball3-i16",
           "3d-dilate-ball7-i16",  "3d-binary-ball5-u8",  "3d-binary-ball15-u8" };
}
} // namespace cudafilters::benchmark
