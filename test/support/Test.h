#ifndef cudafilters_test_Test_h
#define cudafilters_test_Test_h

#include "test/support/Images.h"
#include "test/support/Pipeline.h"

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

std::string
Describe(const AnyImage & image);

// The keys of these parameters stand beside their entries.
constexpr Key<AnyImage> LimitKey("limit");
constexpr Key<AnyImage> MarkersKey("markers");
constexpr Key<bool>     ByReconstructionKey("by-reconstruction");

/** As the table names it: ITK's class without "ImageFilter". */
using FilterName = std::string_view;

/** Of the window, or of ITK's decomposable box. */
Call
WithRadius(FilterName filter, const Extent & radius);
Call
WithKernel(FilterName filter, Kernel kernel);

/** The ball is the element, or the weights or heights. */
Call
WithBall(FilterName filter, const Extent & radius, int dimension);
Call
WithSigma(FilterName filter, double sigma);

/** Random bytes on an image's grid, about half of them zero. */
AnyImage
MaskFor(const AnyImage & image, Random random = Random());

/** WithBall, and values for labels from 0 to 3 that suit any filter. */
Call
TypicalCall(FilterName filter, const Extent & radius, const AnyImage & image);

/** Whether ITK's class is built for a pixel type, and the GPU takes it. */
bool
RunsOnGpu(FilterName filter, PixelType type);

/** `float` for a filter that takes only real pixels. */
PixelType
TypeFor(FilterName filter, PixelType preferred);

/** Whether it needs the whole image on the card at once. */
bool
IsGlobal(FilterName filter);

/** Whether it finds, floods or measures objects. */
bool
IsForMasks(FilterName filter);

/** Makes images of a few kilobytes take many chunks and bands. */
void
UseSmallBands(std::size_t bytes = 1000);

/** Through a chain if there are several steps or channels. */
Outcome
FilterOnDevice(const Steps & steps, const AnyImage & input);

template <typename T>
std::vector<T>
Filtered(const Call & call, const AnyImage & input)
{
  return PixelsOf<T>(FilterOnDevice({ call }, input).image);
}

/** An order filter may give either of two zeros that tie. */
enum class Zeros : std::uint8_t
{
  Differ,
  MayTie
};

/** Bit for bit, but for the payload of a NaN. */
testing::AssertionResult
AreEqual(const AnyImage & actual, const AnyImage & expected, Zeros zeros = Zeros::Differ);

/** Any two NaNs are equal here too. */
testing::AssertionResult
AreEqual(const Measures & actual, const Measures & expected);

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
