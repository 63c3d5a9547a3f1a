#include "wrapping/files/formats/dicom/DicomTimes.h"

#include "wrapping/files/formats/TextHeader.h"
#include "wrapping/files/formats/dicom/DicomTags.h"

namespace cudafilters::files::dicom
{
namespace
{
double
NumberOrZero(const gdcm::DataSet & tags, const gdcm::Tag & tag)
{
  const std::vector<double> numbers = NumbersOf(tags, tag);
  return numbers.empty() || !std::isfinite(numbers.front()) ? 0 : numbers.front();
}

/** Since midnight. A time reads HHMMSS.FFFFFF, and follows the 8 digits of its date if it has one. */
double
SecondsOf(const gdcm::DataSet & tags)
{
  const std::string both = TextOf(tags, AcquisitionDateTime);
  const double digits = both.size() > 8 ? ToNumber(both.substr(8)).value_or(0) : NumberOrZero(tags, AcquisitionTime);
  return std::floor(digits / 1e4) * 3600 + std::fmod(std::floor(digits / 100), 100) * 60 + std::fmod(digits, 100);
}
} // namespace

Moment::Moment(const gdcm::DataSet & tags)
  : kind(TextOf(tags, ImageType))
{
  // Philips' instance numbers follow no order. These are its heart phase, place in a diffusion scan, b-value and
  // gradient.
  for (const gdcm::Tag & tag : { EchoNumbers,
                                 EchoTime,
                                 TemporalPositionIdentifier,
                                 AcquisitionNumber,
                                 PrivateTagIn(tags, 0x2001, 0x08, "Philips Imaging DD 001"),
                                 PrivateTagIn(tags, 0x2005, 0x96, "Philips MR Imaging DD 006"),
                                 PrivateTagIn(tags, 0x2005, 0x12, "Philips MR Imaging DD 005"),
                                 PrivateTagIn(tags, 0x2005, 0x13, "Philips MR Imaging DD 005") })
  {
    counters.push_back(NumberOrZero(tags, tag));
  }
  kind += TextOf(tags, PrivateTagIn(tags, 0x2005, 0x29, "Philips MR Imaging DD 005")); // Control or label.
  tieBreakers = { NumberOrZero(tags, AcquisitionDate),
                  SecondsOf(tags),
                  NumberOrZero(tags, InstanceNumber),
                  NumberOrZero(tags, TriggerTime) };
}

Axis
AxisOfVolumes(const Instance & first, const Instance & last, std::size_t count)
{
  double seconds = NumberOrZero(first.Tags(), FrameTime) / 1000;
  if (seconds <= 0 && &first != &last)
  {
    constexpr double day = 86'400;
    double           repetition = NumberOrZero(first.Tags(), RepetitionTime) / 1000;
    for (const gdcm::DataSet & groups : ItemsOf(first.Tags(), SharedFunctionalGroups))
    {
      for (const gdcm::DataSet & timing : ItemsOf(groups, MrTimingSequence))
      {
        repetition = NumberOrZero(timing, RepetitionTime) / 1000;
      }
    }

    // A repetition is a whole volume in fMRI and diffusion, and elsewhere a small part of one.
    constexpr double shortestVolume = 0.2;
    const double     elapsed = std::remainder(SecondsOf(last.Tags()) - SecondsOf(first.Tags()), day);
    const double     measured = elapsed / static_cast<double>(count - 1);
    seconds = repetition < shortestVolume && measured > 0 ? measured : repetition;
  }
  return seconds > 0 ? Axis{ count, Axis::Kind::Time, seconds } : Axis{ count, Axis::Kind::Other };
}
} // namespace cudafilters::files::dicom
