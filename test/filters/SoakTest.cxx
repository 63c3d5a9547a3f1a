// Seeded random cases from eight threads at once. CUDAFILTERS_TEST_SOAK is their number, and CUDAFILTERS_TEST_FILTERS a
// regular expression that the names of their filters must contain.
#include "cuda/core/Tuning.h"
#include "cuda/runtime/Memory.h"
#include "test/support/RandomCase.h"

#include <atomic>
#include <future>
#include <malloc.h>
#include <regex>

namespace cudafilters::test
{
namespace
{
constexpr int Threads = 8;
constexpr int Rounds = 10;

void
CheckCases(int first, int end)
{
  const char *            pattern = std::getenv("CUDAFILTERS_TEST_FILTERS");
  const std::regex        wanted(pattern != nullptr ? pattern : "");
  std::vector<FilterName> filters;
  std::copy_if(FilterNames().begin(), FilterNames().end(), std::back_inserter(filters), [&](FilterName filter) {
    return std::regex_search(filter.begin(), filter.end(), wanted);
  });
  ASSERT_FALSE(filters.empty());
  std::atomic<int>               next{ first };
  std::vector<std::future<void>> threads(Threads);
  for (std::future<void> & thread : threads)
  {
    thread = std::async(std::launch::async, [&] {
      for (int seed = next++; seed < end; seed = next++)
      {
        Random           random(seed);
        const RandomCase randomCase(filters[seed % filters.size()], random);
        const Pipeline   cuda({ randomCase.call }, randomCase.input, Classes::Cuda);
        const Pipeline   reference({ randomCase.reference }, randomCase.input, Classes::Itk);
        SCOPED_TRACE(testing::Message() << "seed " << seed << ": " << randomCase);
        const AnyImage expected = reference.Update();
        EXPECT_TRUE(AreEqual(cuda.Update(), expected));
        EXPECT_TRUE(cuda.LastCuda().GetLastRun().ranOnGpu);
        EXPECT_TRUE(AreEqual(cuda.Measure(), reference.Measure()));

        const Outcome ofEntry = FilterWithEntry(randomCase.call, randomCase.input);
        EXPECT_TRUE(AreEqual(ofEntry.image, expected));
        EXPECT_TRUE(AreEqual(ofEntry.measures, reference.Measure()));
      }
    });
  }
  for (std::future<void> & thread : threads)
  {
    thread.get();
  }
}

/** What remains with the pools emptied. */
struct Level
{
  std::int64_t heapBytes;
  std::int64_t freeDeviceBytes;
};

std::int64_t
HeapBytes()
{
#if __GLIBC_PREREQ(2, 33)
  const auto heap = mallinfo2();
#else
  const auto heap = mallinfo(); // The wheel's glibc counts only up to 2 GiB.
#endif
  return static_cast<std::int64_t>(heap.uordblks) + static_cast<std::int64_t>(heap.hblkhd);
}

Level
Measure()
{
  ReleaseMemory();
  EXPECT_EQ(GetMemoryUsage().deviceBytes + GetMemoryUsage().pinnedBytes, 0U);
  const DeviceScope scope;
  return { HeapBytes(), static_cast<std::int64_t>(FreeDeviceMemory()) };
}

TEST(Soak, NoPixelDiffersAndMemoryStaysLevel)
{
  const int first = NumberFromEnvironment("CUDAFILTERS_TEST_SEED", 0);
  const int casesPerRound = DivideUp(NumberFromEnvironment("CUDAFILTERS_TEST_SOAK", 600), Rounds);

  std::vector<Level> levels;
  for (int round = 0; round < Rounds; ++round)
  {
    GlobalTuning() = {};
    if (round % 2 == 1)
    {
      UseSmallBands(5000);
      GlobalTuning().launchInstructions = 1e5;
      GlobalTuning().floodTilePixels = 256;
      GlobalTuning().sharedMemoryPerBlock = 64 << 10; // As on the smallest card.
      GlobalTuning().sliceSeconds = 1e-4;
      GlobalTuning().narrowIndexLimit = 0;
    }
    // Threads wait for each other. The largest case still fits.
    SetMemoryLimit(round % 3 == 0 ? 0 : std::size_t{ 4 } << 20);
    SetPinnedMemoryLimit(std::size_t{ 1 } << (round % 4 == 1 ? 18 : 30));
    CheckCases(first + round * casesPerRound, first + (round + 1) * casesPerRound);
    const MemoryUsage pools = GetMemoryUsage();
    levels.push_back(Measure());
    std::cout << (round + 1) * casesPerRound << " cases: heap " << (levels.back().heapBytes >> 10)
              << " KiB, free on the card " << (levels.back().freeDeviceBytes >> 10) << " KiB; the pools held "
              << (pools.deviceBytes >> 10) << " KiB there and " << (pools.pinnedBytes >> 10) << " KiB pinned\n";
  }

  // CUDA loads each kernel at its first use, which a short soak is still doing at its end.
  constexpr std::int64_t slack = 32 << 20;
  EXPECT_LE(levels.back().heapBytes, levels[Rounds / 2].heapBytes + slack);
  EXPECT_GE(levels.back().freeDeviceBytes, levels[Rounds / 2].freeDeviceBytes - (IsEmulated() ? 0 : slack));
}
} // namespace
} // namespace cudafilters::test
