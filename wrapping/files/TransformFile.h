#ifndef cudafilters_TransformFile_h
#define cudafilters_TransformFile_h

#include "wrapping/catalog/Parameter.h"
#include "wrapping/files/Names.h"

namespace cudafilters::files
{
/** A transform's file as ANTs names it: FILE, or [FILE,1] for its inverse. */
struct TransformFile
{
  explicit TransformFile(const std::string & text);

  /** ITK's text, MATLAB or HDF5 format, or an image of displacements. Throws std::runtime_error, which names the file.
   */
  itk::TransformBase::Pointer
  Read() const;

  Path path;
  bool isInverted = false;
};
} // namespace cudafilters::files

#endif
