#ifndef cudafilters_Segments_h
#define cudafilters_Segments_h

#include "wrapping/files/ImageFile.h"

#include <map>

namespace cudafilters::files
{
using KeyValues = std::map<std::string, std::string>;

std::vector<Header::Segment>
SegmentsIn(const KeyValues & keys);

/** 3D Slicer cuts each segment of a .seg.nrrd file to the extent that the header states. These are the keys, with new
 * values, of the extents that no longer hold their segments. */
KeyValues
GrownSegmentExtents(const KeyValues & keys, const ImageFile & image);
} // namespace cudafilters::files

#endif
