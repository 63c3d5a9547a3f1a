#ifndef cudafilters_DicomFolder_h
#define cudafilters_DicomFolder_h

#include "wrapping/files/formats/dicom/DicomInstance.h"

namespace cudafilters::files::dicom
{
/** The files of one series. `choice` is its position in the list that the error shows if there are several, or its UID.
 */
std::vector<Instance>
ReadSeries(const Path & folder, const std::string & choice);
} // namespace cudafilters::files::dicom

#endif
