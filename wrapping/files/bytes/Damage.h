#ifndef cudafilters_Damage_h
#define cudafilters_Damage_h

#include <cstdint>
#include <stdexcept>
#include <string>

namespace cudafilters::files
{
constexpr const char * CutShortOrDamaged = "the file is cut short or damaged";

inline void
Require(bool holds, std::string_view otherwise = CutShortOrDamaged)
{
  if (!holds)
  {
    throw std::runtime_error(std::string(otherwise));
  }
}

/** The promise is in floating point, since a damaged header may claim anything. */
void
RequireBytes(std::uintmax_t present, double promised);
} // namespace cudafilters::files

#endif
