#ifndef cudafilters_Completeness_h
#define cudafilters_Completeness_h

#include "itkImageIOBase.h"

namespace cudafilters::cli
{
constexpr const char * CutShortOrDamaged = "the file is cut short or damaged";

inline void
Require(bool isComplete)
{
  if (!isComplete)
  {
    throw std::runtime_error(CutShortOrDamaged);
  }
}

/** Throws if a file whose header `io` has read lacks pixels. Most of ITK's readers would make them up, and most of its
 * writers do not notice a full disk. */
void
CheckComplete(itk::ImageIOBase & io);
} // namespace cudafilters::cli

#endif
