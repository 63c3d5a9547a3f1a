#ifndef cudafilters_DicomTags_h
#define cudafilters_DicomTags_h

#include "gdcmDataSet.h"

#include <optional>
#include <string>
#include <vector>

/** Values of a data set in any transfer syntax. An absent tag is empty. */
namespace cudafilters::files::dicom
{
inline const gdcm::Tag MediaStorageSopClassUid(0x0002, 0x0002);
inline const gdcm::Tag ImageType(0x0008, 0x0008);
inline const gdcm::Tag SopClassUid(0x0008, 0x0016);
inline const gdcm::Tag SopInstanceUid(0x0008, 0x0018);
inline const gdcm::Tag AcquisitionDate(0x0008, 0x0022);
inline const gdcm::Tag AcquisitionDateTime(0x0008, 0x002A);
inline const gdcm::Tag AcquisitionTime(0x0008, 0x0032);
inline const gdcm::Tag Modality(0x0008, 0x0060);
inline const gdcm::Tag PresentationIntentType(0x0008, 0x0068);
inline const gdcm::Tag SeriesDescription(0x0008, 0x103E);
inline const gdcm::Tag FrameType(0x0008, 0x9007);
inline const gdcm::Tag SequenceName(0x0018, 0x0024);
inline const gdcm::Tag SliceThickness(0x0018, 0x0050);
inline const gdcm::Tag RepetitionTime(0x0018, 0x0080);
inline const gdcm::Tag EchoTime(0x0018, 0x0081);
inline const gdcm::Tag EchoNumbers(0x0018, 0x0086);
inline const gdcm::Tag SpacingBetweenSlices(0x0018, 0x0088);
inline const gdcm::Tag TriggerTime(0x0018, 0x1060);
inline const gdcm::Tag FrameTime(0x0018, 0x1063);
inline const gdcm::Tag MrTimingSequence(0x0018, 0x9112);
inline const gdcm::Tag MrFrameTypeSequence(0x0018, 0x9226);
inline const gdcm::Tag CtFrameTypeSequence(0x0018, 0x9329);
inline const gdcm::Tag XRay3dFrameTypeSequence(0x0018, 0x9504);
inline const gdcm::Tag PetFrameTypeSequence(0x0018, 0x9751);
inline const gdcm::Tag UltrasoundDescriptionSequence(0x0018, 0x9806);
inline const gdcm::Tag StudyInstanceUid(0x0020, 0x000D);
inline const gdcm::Tag SeriesInstanceUid(0x0020, 0x000E);
inline const gdcm::Tag SeriesNumber(0x0020, 0x0011);
inline const gdcm::Tag AcquisitionNumber(0x0020, 0x0012);
inline const gdcm::Tag InstanceNumber(0x0020, 0x0013);
inline const gdcm::Tag ImagePosition(0x0020, 0x0032);
inline const gdcm::Tag ImageOrientation(0x0020, 0x0037);
inline const gdcm::Tag TemporalPositionIdentifier(0x0020, 0x0100);
inline const gdcm::Tag PlanePositionSequence(0x0020, 0x9113);
inline const gdcm::Tag FrameContentSequence(0x0020, 0x9111);
inline const gdcm::Tag PlaneOrientationSequence(0x0020, 0x9116);
inline const gdcm::Tag DimensionIndexValues(0x0020, 0x9157);
inline const gdcm::Tag SamplesPerPixel(0x0028, 0x0002);
inline const gdcm::Tag PhotometricInterpretation(0x0028, 0x0004);
inline const gdcm::Tag PlanarConfiguration(0x0028, 0x0006);
inline const gdcm::Tag NumberOfFrames(0x0028, 0x0008);
inline const gdcm::Tag FrameIncrementPointer(0x0028, 0x0009);
inline const gdcm::Tag Rows(0x0028, 0x0010);
inline const gdcm::Tag Columns(0x0028, 0x0011);
inline const gdcm::Tag PixelSpacing(0x0028, 0x0030);
inline const gdcm::Tag BitsAllocated(0x0028, 0x0100);
inline const gdcm::Tag BitsStored(0x0028, 0x0101);
inline const gdcm::Tag HighBit(0x0028, 0x0102);
inline const gdcm::Tag PixelRepresentation(0x0028, 0x0103);
inline const gdcm::Tag SmallestImagePixelValue(0x0028, 0x0106);
inline const gdcm::Tag LargestImagePixelValue(0x0028, 0x0107);
inline const gdcm::Tag PixelPaddingValue(0x0028, 0x0120);
inline const gdcm::Tag PixelPaddingRangeLimit(0x0028, 0x0121);
inline const gdcm::Tag WindowCenter(0x0028, 0x1050);
inline const gdcm::Tag WindowWidth(0x0028, 0x1051);
inline const gdcm::Tag RescaleIntercept(0x0028, 0x1052);
inline const gdcm::Tag RescaleSlope(0x0028, 0x1053);
inline const gdcm::Tag WindowExplanation(0x0028, 0x1055);
inline const gdcm::Tag VoiLutFunction(0x0028, 0x1056);
inline const gdcm::Tag RedPaletteDescriptor(0x0028, 0x1101);
inline const gdcm::Tag SegmentedAlphaPaletteData(0x0028, 0x1224);
inline const gdcm::Tag ModalityLutSequence(0x0028, 0x3000);
inline const gdcm::Tag VoiLutSequence(0x0028, 0x3010);
inline const gdcm::Tag PixelMeasuresSequence(0x0028, 0x9110);
inline const gdcm::Tag PixelValueTransformationSequence(0x0028, 0x9145);
inline const gdcm::Tag FramePixelPropertiesSequence(0x0028, 0x9443);
inline const gdcm::Tag TotalPixelMatrixColumns(0x0048, 0x0006);
inline const gdcm::Tag SliceVector(0x0054, 0x0080);
inline const gdcm::Tag NumberOfSlices(0x0054, 0x0081);
inline const gdcm::Tag SegmentationType(0x0062, 0x0001);
inline const gdcm::Tag SegmentSequence(0x0062, 0x0002);
inline const gdcm::Tag SegmentIdentificationSequence(0x0062, 0x000A);
inline const gdcm::Tag ReferencedSegmentNumber(0x0062, 0x000B);
inline const gdcm::Tag IconImageSequence(0x0088, 0x0200);
inline const gdcm::Tag GridFrameOffsetVector(0x3004, 0x000C);
inline const gdcm::Tag DoseGridScaling(0x3004, 0x000E);
inline const gdcm::Tag SharedFunctionalGroups(0x5200, 0x9229);
inline const gdcm::Tag PerFrameFunctionalGroups(0x5200, 0x9230);
inline const gdcm::Tag FloatPixelData(0x7FE0, 0x0008);
inline const gdcm::Tag DoubleFloatPixelData(0x7FE0, 0x0009);
inline const gdcm::Tag PixelData(0x7FE0, 0x0010);
inline const gdcm::Tag DigitalSignaturesSequence(0xFFFA, 0xFFFA);

/** Where a maker's element lies in this data set. If it is absent, a tag that none has. */
gdcm::Tag
PrivateTagIn(const gdcm::DataSet & tags, std::uint16_t group, std::uint16_t element, const char * creator);

/** In the machine's order, if they are binary numbers. */
std::string_view
BytesOf(const gdcm::DataSet & tags, const gdcm::Tag & tag);

/** Without its padding. */
std::string
TextOf(const gdcm::DataSet & tags, const gdcm::Tag & tag);

/** Of a decimal or an integer string. */
std::vector<double>
NumbersOf(const gdcm::DataSet & tags, const gdcm::Tag & tag);

/** Of an unsigned short. */
std::optional<unsigned int>
WordOf(const gdcm::DataSet & tags, const gdcm::Tag & tag);

std::vector<gdcm::DataSet>
ItemsOf(const gdcm::DataSet & tags, const gdcm::Tag & sequence);

void
SetItems(gdcm::DataSet & tags, const gdcm::Tag & sequence, const std::vector<gdcm::DataSet> & items);

/** Pads the value to an even length. */
void
Set(gdcm::DataSet & tags, const gdcm::Tag & tag, gdcm::VR::VRType type, std::string_view bytes);

void
SetWord(gdcm::DataSet & tags, const gdcm::Tag & tag, long value, bool isSigned = false);
} // namespace cudafilters::files::dicom

#endif
