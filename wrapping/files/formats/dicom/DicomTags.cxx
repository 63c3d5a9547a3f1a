#include "wrapping/files/formats/dicom/DicomTags.h"

#include "gdcmSequenceOfItems.h"
#include "wrapping/files/bytes/Samples.h"
#include "wrapping/files/formats/TextHeader.h"

#include <sstream>

namespace cudafilters::files::dicom
{
gdcm::Tag
PrivateTagIn(const gdcm::DataSet & tags, std::uint16_t group, std::uint16_t element, const char * creator)
{
  const gdcm::PrivateTag tag(group, element, creator);
  return tags.FindDataElement(tag) ? tags.GetDataElement(tag).GetTag() : gdcm::Tag(0, 0xFFFF);
}

std::string_view
BytesOf(const gdcm::DataSet & tags, const gdcm::Tag & tag)
{
  const gdcm::ByteValue * value = tags.FindDataElement(tag) ? tags.GetDataElement(tag).GetByteValue() : nullptr;
  return value == nullptr || value->GetPointer() == nullptr ? std::string_view()
                                                            : std::string_view(value->GetPointer(), value->GetLength());
}

std::string
TextOf(const gdcm::DataSet & tags, const gdcm::Tag & tag)
{
  return std::string(Trimmed(BytesOf(tags, tag)));
}

std::vector<double>
NumbersOf(const gdcm::DataSet & tags, const gdcm::Tag & tag)
{
  std::vector<double> numbers;
  std::istringstream  text(TextOf(tags, tag));
  for (std::string part; std::getline(text, part, '\\');)
  {
    const std::optional<double> number = ToNumber(part);
    if (!number)
    {
      return {};
    }
    numbers.push_back(*number);
  }
  return numbers;
}

std::optional<unsigned int>
WordOf(const gdcm::DataSet & tags, const gdcm::Tag & tag)
{
  const std::string_view bytes = BytesOf(tags, tag);
  return bytes.size() < 2 ? std::nullopt : std::optional<unsigned int>(FromBytes(bytes.substr(0, 2), NativeEndian()));
}

std::vector<gdcm::DataSet>
ItemsOf(const gdcm::DataSet & tags, const gdcm::Tag & sequence)
{
  std::vector<gdcm::DataSet> items;
  if (tags.FindDataElement(sequence))
  {
    const gdcm::SmartPointer<gdcm::SequenceOfItems> value = tags.GetDataElement(sequence).GetValueAsSQ();
    for (std::size_t number = 1; value && number <= value->GetNumberOfItems(); ++number)
    {
      items.push_back(value->GetItem(number).GetNestedDataSet());
    }
  }
  return items;
}

void
SetItems(gdcm::DataSet & tags, const gdcm::Tag & sequence, const std::vector<gdcm::DataSet> & items)
{
  const gdcm::SmartPointer<gdcm::SequenceOfItems> value = gdcm::SequenceOfItems::New();
  for (const gdcm::DataSet & nested : items)
  {
    value->AddNewUndefinedLengthItem().SetNestedDataSet(nested);
  }
  gdcm::DataElement element(sequence, 0, gdcm::VR::SQ);
  element.SetValue(*value);
  element.SetVLToUndefined();
  tags.Replace(element);
}

void
Set(gdcm::DataSet & tags, const gdcm::Tag & tag, gdcm::VR::VRType type, std::string_view bytes)
{
  const bool        needsBlank = bytes.size() % 2 != 0 && (type == gdcm::VR::CS || type == gdcm::VR::DS);
  const std::string padded = needsBlank ? std::string(bytes) + ' ' : "";
  bytes = needsBlank ? padded : bytes;

  // Given an odd length, GDCM would read one byte too many. So it only makes the room, which it fills with nulls.
  gdcm::DataElement element(tag, 0, type);
  element.SetByteValue(nullptr, 0);
  auto & value = dynamic_cast<gdcm::ByteValue &>(element.GetValue());
  value.SetLength(static_cast<std::uint32_t>(bytes.size() + bytes.size() % 2));
  std::copy(bytes.begin(), bytes.end(), static_cast<char *>(value.GetVoidPointer()));
  element.SetVL(value.GetLength());
  tags.Replace(element);
}

void
SetWord(gdcm::DataSet & tags, const gdcm::Tag & tag, long value, bool isSigned)
{
  Set(tags, tag, isSigned ? gdcm::VR::SS : gdcm::VR::US, ToBytes(value, 2, NativeEndian()));
}
} // namespace cudafilters::files::dicom
