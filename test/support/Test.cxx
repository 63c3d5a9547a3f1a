#include "test/support/Test.h"

#include "cuda/core/Tuning.h"
#include "cuda/runtime/System.h"
#include "test/emulator/Faults.h"
#include "test/support/RandomReliefs.h"

#include <sys/wait.h>
#include <unistd.h>

namespace cudafilters::test
{
namespace
{

std::filesystem::path
PathFromEnvironment(const char * name, const char * fallback)
{
  const char * value = std::getenv(name);
  return value != nullptr ? value : fallback;
}

/** For images that are equal as numbers. */
bool
HaveTheSameZeros(const AnyImage & a, const AnyImage & b)
{
  return !IsFloatingPoint(a.format.type) || VisitPixelType(a.format.type, [&](auto zero) {
    using T = decltype(zero);
    const auto same = [](T first, T second) { return first != 0 || std::signbit(first) == std::signbit(second); };
    return std::equal(a.Data<T>(), a.Data<T>() + a.GetView().Bytes() / sizeof(T), b.Data<T>(), same);
  });
}

class FreshSettings : public testing::EmptyTestEventListener
{
  void
  OnTestStart(const testing::TestInfo & /*test*/) override
  {
    SetDefaultDeviceMode(DeviceMode::Gpu);
    SetMemoryLimit(0);
    SetPinnedMemoryLimit(m_PinnedLimit);
    GlobalTuning() = {};
  }

  std::size_t m_PinnedLimit = GetPinnedMemoryLimit();
};

class FunctionTest : public testing::Test
{
public:
  explicit FunctionTest(std::function<void()> body)
    : m_Body(std::move(body))
  {}

  void
  TestBody() override
  {
    m_Body();
  }

private:
  std::function<void()> m_Body;
};
} // namespace

bool
IsEmulated()
{
  return &emulatedFaults != nullptr;
}

std::filesystem::path
ProgramFolder()
{
  return ProgramPath().parent_path();
}

std::filesystem::path
DataFolder()
{
  return PathFromEnvironment("CUDAFILTERS_TEST_DATA", DEFAULT_DATA);
}

std::filesystem::path
BaselineFolder()
{
  return PathFromEnvironment("CUDAFILTERS_TEST_BASELINES", DEFAULT_BASELINES);
}

int
NumberFromEnvironment(const char * name, int fallback)
{
  const char * value = std::getenv(name);
  return value != nullptr ? std::stoi(value) : fallback;
}

std::string
Describe(const AnyImage & image)
{
  const Extent  size = image.region.Size();
  const Index & begin = image.region.begin;
  return (testing::Message() << image.dimension << "-D " << size.x << 'x' << size.y << 'x' << size.z << " from "
                             << begin.x << ',' << begin.y << ',' << begin.z << " of " << image.format.channels << ' '
                             << catalog::NameOf(image.format.type))
    .GetString();
}

Call
WithRadius(FilterName filter, const Extent & radius)
{
  return Call(filter).Set(key::Radius, LengthsOf(radius)).Offer(key::Shape, Shape::Box);
}

Call
WithKernel(FilterName filter, Kernel kernel)
{
  return Call(filter).Set(key::Kernel, std::move(kernel));
}

Call
WithBall(FilterName filter, const Extent & radius, int dimension)
{
  return Call(filter)
    .Offer(key::Radius, LengthsOf(radius))
    .Offer(key::Kernel, MakeElement(Shape::Ball, radius, dimension));
}

Call
WithSigma(FilterName filter, double sigma)
{
  return Call(filter).Set(key::Sigma, { { sigma } });
}

AnyImage
MaskFor(const AnyImage & image, Random random)
{
  AnyImage mask =
    AnyImage{ { PixelType::UInt8 }, image.dimension, image.region, image.spacing, nullptr, image.placement }
      .Allocated();
  std::generate_n(mask.Data<std::uint8_t>(), Volume(mask.region.Size()), [&] {
    return random.OneIn(2) ? 0 : random.Between(1, 255);
  });
  return mask;
}

Call
TypicalCall(FilterName filter, const Extent & radius, const AnyImage & image)
{
  Call call = WithBall(filter, radius, image.dimension);
  call.Offer(Key<bool>("normalize"), true).Offer(key::Binary, 1).Offer(key::Lower, 1).Offer(key::Upper, 2);
  if (call.Takes(key::Seed))
  {
    Seeds seeds;
    ForEachIndex(image.region.CroppedTo({ {}, { 40, 1, 1 } }),
                 [&](const Index & at) { seeds.push_back({ at.x, 0, 0 }); });
    call.Set(key::Seed, seeds);
  }
  if (call.Takes(LimitKey))
  {
    call.Set(LimitKey, LimitFor(filter, image));
  }
  if (call.Takes(MarkersKey))
  {
    call.Set(MarkersKey, MarkersFor(filter, image));
  }
  if (call.Takes(key::Like))
  {
    Grid grid = image.GetGrid();
    grid.spacing.x *= 0.9;
    grid.placement.origin.y += 0.3;
    call.Set(key::Like, { image.dimension, grid }).Set(key::Interpolation, { "linear" });
  }
  call.Offer(Key<double>("time-step"),
             filter == "CurvatureFlow" ? 0.05 : std::ldexp(0.5, -image.dimension)); // As in ITK.
  if (call.Takes(key::Sigma) && call.Find(key::Sigma) == nullptr)
  {
    call.Set(key::Sigma, { { 1 } });
  }
  call.Offer(Key<int>("iterations"), 2)
    .Offer(key::Scales, { { 1 }, { 1.5 } })
    .Offer(Key<double>("range-sigma"), 20'000);
  return filter == "Mask" ? call.Set(key::Mask, MaskFor(image)) : call;
}

bool
RunsOnGpu(FilterName filter, PixelType type)
{
  return ItkClassesFor(type, 2).count(filter) != 0;
}

PixelType
TypeFor(FilterName filter, PixelType preferred)
{
  return RunsOnGpu(filter, preferred) ? preferred : PixelType::Float32;
}

bool
IsGlobal(FilterName filter)
{
  return FilterNamed(filter).span == Span::WholeImage && filter != "Resample" &&
         !Contains(std::string(filter), "Diffusion");
}

bool
IsForMasks(FilterName filter)
{
  const Call call(filter);
  return !call.Takes(key::Shape) && (call.Takes(key::FullyConnected) || FilterNamed(filter).gives == Gives::Labels) &&
         filter != "BinaryThreshold";
}

void
UseSmallBands(std::size_t bytes)
{
  GlobalTuning().chunkBytes = bytes;
  GlobalTuning().bandBytes = bytes;
}

Outcome
FilterOnDevice(const Steps & steps, const AnyImage & input)
{
  const Pipeline pipeline(steps, input, steps.size() > 1 || input.format.channels > 1 ? Classes::Chain : Classes::Cuda);
  return { pipeline.Update(), pipeline.LastCuda().GetLastRun() };
}

testing::AssertionResult
AreEqual(const AnyImage & actual, const AnyImage & expected, Zeros zeros)
{
  const std::int64_t count = CountDifferences(actual, expected);
  if (count == 0)
  {
    return zeros == Zeros::MayTie || HaveTheSameZeros(actual, expected)
             ? testing::AssertionSuccess()
             : testing::AssertionFailure() << "zeros differ in sign in " << Describe(actual);
  }
  testing::AssertionResult failure = testing::AssertionFailure() << count << " pixels differ in " << Describe(actual);
  if (Describe(actual) != Describe(expected))
  {
    return failure << ", which should be " << Describe(expected);
  }

  int shown = 0;
  ForEachIndex(actual.region, [&](const Index & at) {
    const Region pixel{ at, at + Extent{ 1, 1, 1 } };
    const auto   number = [&](const AnyImage & image) {
      return *Converted(Cropped(image, pixel), PixelType::Float64).Data<double>();
    };
    if (shown < 3 && CountDifferences(Cropped(actual, pixel), Cropped(expected, pixel)) > 0)
    {
      failure << "\n  " << ++shown << ". at " << at.x << ',' << at.y << ',' << at.z << ": " << number(actual)
              << " instead of " << number(expected);
    }
  });
  return failure;
}

testing::AssertionResult
AreEqual(const Measures & actual, const Measures & expected)
{
  const auto sameNumber = [](Number a, Number b) { return a == b || (std::isnan(a) && std::isnan(b)); };
  const auto sameGetter = [&](const auto & a, const auto & b) {
    return a.first == b.first &&
           std::equal(a.second.begin(), a.second.end(), b.second.begin(), b.second.end(), sameNumber);
  };
  return std::equal(actual.begin(), actual.end(), expected.begin(), expected.end(), sameGetter)
           ? testing::AssertionSuccess()
           : testing::AssertionFailure() << testing::PrintToString(actual) << " instead of "
                                         << testing::PrintToString(expected);
}

testing::AssertionResult
EqualsItk(const Steps & steps, const AnyImage & input, const std::string & algorithm)
{
  const auto [image, report, measures] = FilterOnDevice(steps, input);
  if (!report.ranOnGpu || !Contains(report.detail, algorithm))
  {
    return testing::AssertionFailure() << Describe(input) << " ran on " << report << ", not on gpu (" << algorithm
                                       << ')';
  }
  if (NumberFromEnvironment("CUDAFILTERS_TEST_ONLY_KERNELS", 0) != 0)
  {
    return testing::AssertionSuccess();
  }
  return AreEqual(image, FilterWithItk(steps, input));
}

std::string
ErrorOf(const std::function<void()> & work)
{
  try
  {
    work();
    return "";
  }
  catch (const std::exception & error)
  {
    return error.what();
  }
}

void
ExpectOnlyTheCpu(const std::string & reason)
{
  const AnyImage input = RandomImage({ PixelType::Int16 }, { 30, 20, 10 });
  const Steps    median{ { "Median" } };
  const Pipeline pipeline(median, input, Classes::Cuda);
  EXPECT_THROW(pipeline.Update(), itk::ExceptionObject);
  EXPECT_PRED2(Contains, ErrorOf([&] { pipeline.Update(); }), reason);

  pipeline.SetDeviceMode(DeviceMode::Auto);
  EXPECT_TRUE(AreEqual(pipeline.Update(), FilterWithItk(median, input)));
  EXPECT_FALSE(pipeline.LastCuda().GetLastRun().ranOnGpu);
  EXPECT_PRED2(Contains, pipeline.LastCuda().GetLastRun().detail, reason);
}

void
ExitWithVerdict()
{
  const testing::TestResult & result = *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int part = 0; part < result.total_part_count(); ++part)
  {
    std::cerr << result.GetTestPartResult(part);
  }
  std::exit(result.Failed() ? 1 : 0);
}

bool
HoldsInForkedChild(const std::function<bool()> & check)
{
  const pid_t child = fork();
  if (child == 0)
  {
    alarm(120);
    bool holds = false;
    std::cerr << ErrorOf([&] { holds = check(); });
    _exit(holds ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

std::vector<void (*)()> &
LateTests()
{
  static std::vector<void (*)()> functions;
  return functions;
}

void
AddTest(const std::string & suite, const std::string & name, const std::function<void()> & body)
{
  testing::RegisterTest(
    suite.c_str(), name.c_str(), nullptr, nullptr, __FILE__, __LINE__, [body] { return new FunctionTest(body); });
}
} // namespace cudafilters::test

int
main(int argc, char ** argv)
{
  namespace test = cudafilters::test;

  std::string program = cudafilters::internal::ProgramPath().string();
  argv[0] = program.data(); // EXPECT_EXIT does not search the path.
  testing::InitGoogleTest(&argc, argv);
  cudafilters::SetDefaultDeviceMode(cudafilters::DeviceMode::Gpu); // No listener runs in the process of an EXPECT_EXIT.
  testing::UnitTest::GetInstance()->listeners().Append(new test::FreshSettings);
  for (void (*addTests)() : test::LateTests())
  {
    addTests();
  }
  return RUN_ALL_TESTS();
}
