#ifndef cudafilters_test_Test_h
#define cudafilters_test_Test_h

#include "test/support/Images.h"
#include "wrapping/catalog/Pipeline.h"

#include <filesystem>
#include <gtest/gtest.h>

/** Every test starts in gpu mode with the default limits and tuning, so none can pass by falling back. */
namespace cudafilters::test
{
bool
IsEmulated();

/** The folder of the test program, and so of the command. */
std::filesystem::path
ProgramFolder();

/** Public images that the repository does not hold. May not exist. */
std::filesystem::path
DataFolder();

std::filesystem::path
BaselineFolder();

/** An environment variable's number. */
int
NumberFromEnvironment(const char * name, int fallback);

/** The ITK class's name without "ImageFilter". */
std::string
NameOf(Filter filter);

std::string
Describe(const AnyImage & image);

FilterSettings
WithRadius(Filter filter, const Extent & radius);
FilterSettings
WithBall(Filter filter, const Extent & radius, int dimension);
FilterSettings
WithSigma(Filter filter, double sigma);

/** Makes images of a few kilobytes take many chunks and bands. */
void
UseSmallBands(std::size_t bytes = 1000);

struct Outcome
{
  AnyImage  image;
  RunReport report;
};

/** Through a chain if there are several steps or channels. */
Outcome
FilterOnDevice(const Steps & steps, const AnyImage & input);

template <typename T>
std::vector<T>
Filtered(const FilterSettings & settings, const AnyImage & input)
{
  return PixelsOf<T>(FilterOnDevice({ settings }, input).image);
}

testing::AssertionResult
AreEqual(const AnyImage & actual, const AnyImage & expected);

/** Also demands that the report names `algorithm`. */
testing::AssertionResult
EqualsItk(const Steps & steps, const AnyImage & input, const std::string & algorithm = "");

/** The message of what `work` throws; empty if it does not. */
std::string
ErrorOf(const std::function<void()> & work);

inline bool
Contains(const std::string & text, const std::string & part)
{
  return text.find(part) != std::string::npos;
}

/** Expects an exception in gpu mode and ITK's pixels in auto mode, both with this reason. */
void
ExpectOnlyTheCpu(const std::string & reason);

/** Makes EXPECT_EXIT run its statement in a new process, in which CUDA has not started. */
inline void
UseFreshProcesses()
{
  GTEST_FLAG_SET(death_test_style, "threadsafe");
}

/** Ends such a process, with status 0 if all its expectations held. */
[[noreturn]] void
ExitWithVerdict();

/** Whether `check` holds in a forked child. A child that hangs is killed. */
bool
HoldsInForkedChild(const std::function<bool()> & check);

/** Registers a test whose name is known only at run time. */
void
AddTest(const std::string & suite, const std::string & name, const std::function<void()> & body);

/** Functions that main calls to add such tests. */
std::vector<void (*)()> &
LateTests();
} // namespace cudafilters::test

#endif
