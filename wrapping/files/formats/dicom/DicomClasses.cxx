#include "wrapping/files/formats/dicom/DicomClasses.h"

#include "itkMetaDataObject.h"
#include "itksys/SystemTools.hxx"
#include "wrapping/files/formats/dicom/DicomTags.h"

namespace cudafilters::files::dicom
{
namespace
{
/** Whether that changed a tag. */
bool
MarkWithin(gdcm::DataSet & tags)
{
  bool hasChanged = false;
  for (const gdcm::Tag & tag : { ImageType, FrameType })
  {
    const std::string type = TextOf(tags, tag);
    if (const std::string origin = type.substr(0, type.find('\\')); origin == "ORIGINAL" || origin == "MIXED")
    {
      Set(tags, tag, gdcm::VR::CS, "DERIVED" + type.substr(origin.size()));
      hasChanged = true;
    }
  }
  for (const gdcm::Tag & sequence : { SharedFunctionalGroups,
                                      PerFrameFunctionalGroups,
                                      MrFrameTypeSequence,
                                      CtFrameTypeSequence,
                                      XRay3dFrameTypeSequence,
                                      PetFrameTypeSequence,
                                      UltrasoundDescriptionSequence,
                                      FramePixelPropertiesSequence })
  {
    std::vector<gdcm::DataSet> items = ItemsOf(tags, sequence);
    if (std::count_if(items.begin(), items.end(), MarkWithin) > 0)
    {
      SetItems(tags, sequence, items);
      hasChanged = true;
    }
  }
  return hasChanged;
}
} // namespace

void
MarkAsDerived(gdcm::DataSet & tags)
{
  MarkWithin(tags);
}

itk::MetaDataDictionary
RequiredTagsOfCapture(const ImageFile & image)
{
  itk::MetaDataDictionary tags;
  const auto set = [&](const char * tag, const std::string & value) { itk::EncapsulateMetaData(tags, tag, value); };
  set("0020|0060", ""); // Laterality
  if (!image.IsPicture())
  {
    set("0008|0023", itksys::SystemTools::GetCurrentDateTime("%Y%m%d")); // ContentDate
    set("0008|0033", itksys::SystemTools::GetCurrentDateTime("%H%M%S")); // ContentTime
    set("0008|0064", "WSD");                                             // ConversionType: a workstation
    set("0020|0013", "1");                                               // InstanceNumber
    set("0020|0020", "");                                                // PatientOrientation
    set("0020|1040", "");                                                // PositionReferenceIndicator
    set("0028|0301", "YES"); // BurnedInAnnotation: we cannot know that the pixels show no name.
    if (image.format.channels == 1)
    {
      set("2050|0020", "IDENTITY"); // PresentationLUTShape
    }
  }
  return tags;
}
} // namespace cudafilters::files::dicom
