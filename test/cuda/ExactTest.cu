// The exact arithmetic by itself, on the card and on the emulator, against the host's.
#include "cuda/exact/Logarithms.cuh"
#include "cuda/exact/OrderedSum.cuh"
#include "cuda/exact/Trigonometry.cuh"
#include "cuda/executor/Executor.h"

#include <gtest/gtest.h>
#include <numeric>
#include <random>

namespace cudafilters::internal
{
namespace
{
using Numbers = std::vector<double>;

class Exact : public testing::Test
{
protected:
  void
  SetUp() override
  {
    if (!GetDeviceInfo().problem.empty())
    {
      GTEST_SKIP() << "needs a real card";
    }
  }

  /** Runs one launch on a line of numbers, with as much scratch. */
  static Numbers
  OnDevice(Numbers numbers, const std::function<void(const Operands &)> & enqueue)
  {
    const Region line{ {}, { static_cast<std::int64_t>(numbers.size()), 1, 1 } };
    const Plan   source = Source({ PixelType::Float64 }, line, { 1, 1, 1 });
    Step         step = StepAfter(source);
    step.scope = Scope::Global;
    Launcher launcher{ "test", 1, { 1, 1, 1 }, enqueue, Libm::OfHost().ToTable() };
    launcher.scratchBytes = [](const Extent & size) { return OrderedSumScratchBytes(size.x); };

    Numbers           results(numbers.size());
    const DeviceScope scope;
    Execute({ { source }, { ToPlan(step, launcher) } },
            { View::Interleaved(numbers.data(), source->format, line) },
            { View::Interleaved(results.data(), source->format, line) },
            [](double) {});
    return results;
  }

  static bool
  AreSame(double a, double b)
  {
    return BitCast<std::uint64_t>(a) == BitCast<std::uint64_t>(b) || (std::isnan(a) && std::isnan(b));
  }

  /** Positive, and evenly spread over these exponents. */
  Numbers
  Draw(std::size_t count, int least, int most)
  {
    Numbers numbers(count);
    std::generate(numbers.begin(), numbers.end(), [&] {
      const double digits = 1 + static_cast<double>(random() >> 12) * 0x1p-52;
      return std::ldexp(digits, least + static_cast<int>(random() % (most - least + 1)));
    });
    return numbers;
  }

  static void
  ExpectLibm(const Numbers & arguments, bool takesRoot);

  static void
  ExpectSum(const Numbers & numbers);

  std::mt19937_64 random{ 1 }; // NOLINT(cert-msc32-c, cert-msc51-cpp)
};

struct CallLibm
{
  const Libm *   libm;
  const double * arguments;
  double *       results;
  bool           takesRoot;

  __device__ void
  operator()(std::int64_t item) const
  {
    results[item] = takesRoot ? libm->PowOfHalf(arguments[item]) : libm->Exp(-arguments[item]);
  }
};

void
Exact::ExpectLibm(const Numbers & arguments, bool takesRoot)
{
  const Numbers   results = OnDevice(arguments, [=](const Operands & operands) {
    const CallLibm call{ static_cast<const Libm *>(operands.table),
                         reinterpret_cast<const double *>(operands.input.data),
                         reinterpret_cast<double *>(operands.output.data),
                         takesRoot };
    ForEachItem(operands.stream, { PixelCount(operands.output) }, call);
  });
  volatile double half = 0.5;
  for (std::size_t i = 0; i < arguments.size(); ++i)
  {
    ASSERT_TRUE(AreSame(results[i], takesRoot ? std::pow(arguments[i], half) : std::exp(-arguments[i])))
      << std::hexfloat << arguments[i];
  }
}

TEST_F(Exact, ExpIsTheHosts)
{
  ExpectLibm(Draw(2'000'000, -12, 10), false);
  ExpectLibm(Draw(100'000, -1074, 1023), false);
  ExpectLibm({ 0, -0.0, 512, 708.4, 745.13, 745.14, 1024, HUGE_VAL, NAN }, false);
}

TEST_F(Exact, PowOfHalfIsTheHosts)
{
  ExpectLibm(Draw(1'000'000, -3, 3), true);
  ExpectLibm(Draw(1'000'000, -1074, 1023), true);

  // The roots of these lie almost halfway between two numbers, so the last bit of every constant counts.
  Numbers halfway(100'000);
  std::generate(halfway.begin(), halfway.end(), [&] {
    return std::ldexp(1 + (static_cast<double>(random() % 600) - 300) * 0x1p-52,
                      static_cast<int>(random() % 2000) - 1000);
  });
  ExpectLibm(halfway, true);
  ExpectLibm({ 1, 4, 0x1p-1074, std::numeric_limits<double>::max(), HUGE_VAL }, true);
}

/** These members are the same code on the device, where the filters' tests reach them. */
TEST_F(Exact, TheOtherFunctionsAreTheHosts)
{
  const char *    count = std::getenv("CUDAFILTERS_TEST_ARGUMENTS");
  const Libm &    libm = Libm::OfHost();
  const auto &    waves = Trigonometry::OfHost();
  const auto &    logarithms = Logarithms::OfHost();
  volatile double three = 3;
  for (const double size : Draw(count != nullptr ? std::stoul(count) : 500'000, -12, 4))
  {
    const double x = random() % 2 == 0 ? size : -size;
    const auto   single = static_cast<float>(x);
    const auto [cube, fourth] = libm.HighPowersOf(x * 999);
    ASSERT_TRUE(AreSame(waves.Sin(x), std::sin(x)) && AreSame(waves.Cos(x), std::cos(x))) << std::hexfloat << x;
    ASSERT_TRUE(AreSame(logarithms.Log(size), std::log(size))) << std::hexfloat << x;
    ASSERT_TRUE(AreSame(logarithms.LogOfFloat(std::abs(single) * 999), std::log(std::abs(single) * 999)))
      << std::hexfloat << x;
    ASSERT_TRUE(AreSame(libm.ExpOfFloat(single), std::exp(single))) << std::hexfloat << x;
    ASSERT_TRUE(AreSame(cube, std::pow(x * 999, three)) && AreSame(fourth, std::pow(x * 999, three + 1)))
      << std::hexfloat << x;
  }
}

TEST_F(Exact, TheTwoVariantsDiffer)
{
  const Libm    fused = Libm::Make(true);
  const Libm    unfused = Libm::Make(false);
  const Numbers arguments = Draw(100'000, -3, 3);
  EXPECT_TRUE(
    std::any_of(arguments.begin(), arguments.end(), [&](double x) { return fused.Exp(-x) != unfused.Exp(-x); }));
  if (std::getenv("GLIBC_TUNABLES") != nullptr)
  {
    EXPECT_FALSE(Libm::OfHost().isFused);
  }
}

/** One in each run. */
struct ListedTerms
{
  const double * terms;
  std::int64_t   runs;

  template <typename TAdd>
  __device__ void
  Visit(std::int64_t run, TAdd add) const
  {
    add(terms[run]);
  }
};

/** The first number is the start. */
void
Exact::ExpectSum(const Numbers & numbers)
{
  const Numbers results = OnDevice(numbers, [](const Operands & operands) {
    const auto * start = reinterpret_cast<const double *>(operands.input.data);
    auto * const sums = reinterpret_cast<double *>(operands.output.data);
    FillItems(operands.stream, { PixelCount(operands.output) }, sums, 0.0);
    EnqueueOrderedSum(
      operands.stream, ListedTerms{ start + 1, PixelCount(operands.input) - 1 }, start, sums, operands.scratch);
  });
  EXPECT_PRED2(AreSame, results.front(), std::accumulate(numbers.begin(), numbers.end(), 0.0));
}

TEST_F(Exact, ASumKeepsItsOrder)
{
  for (const std::size_t count : { 2, 257, 1025, 1026, 20'000, 2'200'000 })
  {
    SCOPED_TRACE(count);
    ExpectSum(Draw(count, -20, 20));
  }
  Numbers rising = Draw(3000, -1074, 1000);
  std::sort(rising.begin(), rising.end());
  ExpectSum(rising);
  ExpectSum(Draw(5000, -1074, -1030));
}

TEST_F(Exact, ASumBreaksTiesToEven)
{
  Numbers halves(30'000);
  std::generate(halves.begin(), halves.end(), [&] { return static_cast<double>(random() % 8) / 2; });
  for (const double start : { 0x1p52, 0x1p52 + 1, 0x1p53 - 20'001 })
  {
    halves.front() = start;
    ExpectSum(halves);
  }
}

TEST_F(Exact, ASumSurvivesWrongGuesses)
{
  Numbers lost(30'000, 0.25); // Each is rounded away, but together they would pass the power of two.
  lost.front() = 0x1p53 - 2;
  ExpectSum(lost);
  ExpectSum(Numbers(30'000, 0));
}

TEST_F(Exact, ASumPassesOnWhatIsNotFinite)
{
  Numbers numbers = Draw(5000, 1015, 1020);
  ExpectSum(numbers);
  numbers = Draw(5000, 0, 1);
  numbers[1500] = HUGE_VAL;
  ExpectSum(numbers);
  numbers[4000] = NAN;
  ExpectSum(numbers);
}
} // namespace
} // namespace cudafilters::internal
