#ifndef cudafilters_DicomClasses_h
#define cudafilters_DicomClasses_h

#include "gdcmDataSet.h"
#include "itkMetaDataDictionary.h"
#include "wrapping/files/ImageFile.h"

/** What the standard demands of the tags that we write. */
namespace cudafilters::files::dicom
{
/** The image and each of its frames, whose types must agree. */
void
MarkAsDerived(gdcm::DataSet & tags);

/** Those of a secondary capture that ITK's writer leaves out. */
itk::MetaDataDictionary
RequiredTagsOfCapture(const ImageFile & image);
} // namespace cudafilters::files::dicom

#endif
