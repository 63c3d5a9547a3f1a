#ifndef cudafilters_Samples_h
#define cudafilters_Samples_h

#include "cuda/core/PixelType.h"
#include "cuda/runtime/BlockPool.h"

#include <string>
#include <vector>

/** Between numbers as files store them and as filters take them. */
namespace cudafilters::files
{
using namespace internal; // NOLINT(google-build-using-namespace)

enum class Endian : std::uint8_t
{
  Little,
  Big
};

Endian
NativeEndian();

std::uint64_t
FromBytes(std::string_view bytes, Endian endian);

std::string
ToBytes(std::uint64_t number, std::size_t bytes, Endian endian);

/** Zeros, which take no memory until they are written. */
Block
AllocateBytes(std::size_t bytes);

Block
CopyOf(std::string_view bytes);

/** From that order to the machine's, or back. */
void
SwapBytes(void * samples, std::size_t count, std::size_t sampleBytes, Endian endian);

/** The narrowest with at least so many bits. */
PixelType
IntegerType(std::size_t bits, bool isSigned);

struct Samples
{
  void *    data;
  PixelType type;
};

struct LinearMap
{
  double slope = 1;
  double intercept = 0;

  bool
  IsIdentity() const
  {
    return slope == 1 && intercept == 0;
  }

  double
  operator()(double value) const
  {
    return value * slope + intercept;
  }

  LinearMap
  Inverse() const
  {
    return { 1 / slope, -intercept / slope };
  }
};

/** Rounds to an integer type, which must hold the results. `from` may be `to`. */
void
MapSamples(const Samples & from, const Samples & to, std::size_t count, const LinearMap & map = {});

struct Range
{
  double least;
  double greatest;
};

Range
RangeOf(const Samples & samples, std::size_t count);

/** Reads integers of up to 32 bits that follow each other without gaps, the highest bit first. */
void
UnpackBits(const void * packed, int bits, const Samples & to, std::size_t count);

/** The opposite, for fewer than 8 bits. Pads the last byte. */
std::string
PackBits(const std::uint8_t * samples, std::size_t count, int bits);

/** An array whose axis i is axis `order[i]` of one with these sizes, the fastest first. Shares the samples if that
 * moves none. */
Block
Permuted(const Block &                    samples,
         PixelType                        type,
         const std::vector<std::size_t> & sizes,
         const std::vector<std::size_t> & order);

/** Undoes Permuted. `sizes` are again those of the original. */
Block
Unpermuted(const Block &                    samples,
           PixelType                        type,
           const std::vector<std::size_t> & sizes,
           const std::vector<std::size_t> & order);
} // namespace cudafilters::files

#endif
