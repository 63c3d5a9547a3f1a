#ifndef cudafilters_Settings_h
#define cudafilters_Settings_h

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string_view>

/** Settings for the whole process. A value set in code wins over the environment; a getter that
 * meets a malformed environment variable throws std::invalid_argument. */
namespace cudafilters
{
enum class DeviceMode : std::uint8_t
{
  Auto, ///< The GPU where that is possible and pays, otherwise ITK's CPU code.
  Gpu,  ///< The GPU, or an exception.
  Cpu   ///< ITK's CPU code; CUDA is never started.
};

std::ostream &
operator<<(std::ostream & stream, DeviceMode mode);

/** Reads "auto", "gpu" or "cpu". */
DeviceMode
ParseDeviceMode(std::string_view text);

/** The mode of filters that have none of their own. Default: CUDAFILTERS_DEVICE, or Auto. */
DeviceMode
GetDefaultDeviceMode();
void
SetDefaultDeviceMode(DeviceMode mode);

/** The number of the card that filters run on, among those that CUDA_VISIBLE_DEVICES leaves visible.
 * Default: CUDAFILTERS_CARD, or 0. Choosing another after CUDA has started throws std::logic_error. */
int
GetCard();
void
SetCard(int card);

/** Reads a number of bytes with an optional binary suffix: "65536", "512M", "1.5GiB". */
std::size_t
ParseByteCount(std::string_view text);

/** The device memory that all filters together may allocate, or 0 for whatever the card has.
 * Default: CUDAFILTERS_MEMORY_LIMIT, or 0. */
std::size_t
GetMemoryLimit();
void
SetMemoryLimit(std::size_t bytes);

/** The pinned host memory that output images may occupy; further outputs use ordinary memory.
 * Default: a quarter of the machine's memory. */
std::size_t
GetPinnedMemoryLimit();
void
SetPinnedMemoryLimit(std::size_t bytes);

namespace internal
{
/** Throws if any variable is malformed, so that a program can fail before it does any work. */
void
CheckEnvironment();

/** Whether CUDAFILTERS_LOG asks for a line per run. */
bool
IsLogEnabled();

/** Names the file in which `cudafilters exec` collects a line per run. */
constexpr const char * TallyVariable = "CUDAFILTERS_INTERNAL_TALLY";
} // namespace internal
} // namespace cudafilters

#endif
