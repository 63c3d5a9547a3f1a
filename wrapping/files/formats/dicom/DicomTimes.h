#ifndef cudafilters_DicomTimes_h
#define cudafilters_DicomTimes_h

#include "wrapping/files/formats/dicom/DicomInstance.h"

/** The order and the pace of a series' volumes. */
namespace cudafilters::files::dicom
{
/** Orders the files that share a position: echo by echo, and then by time. Copies of a file tie. */
struct Moment
{
  explicit Moment(const gdcm::DataSet & tags);

  bool
  operator<(const Moment & other) const
  {
    return std::tie(counters, kind, tieBreakers) < std::tie(other.counters, other.kind, other.tieBreakers);
  }

  std::vector<double> counters;

  /** Such as magnitude or phase. */
  std::string kind;

  std::vector<double> tieBreakers;
};

/** Of `count` volumes, from the files of the first and of the last. */
Axis
AxisOfVolumes(const Instance & first, const Instance & last, std::size_t count);
} // namespace cudafilters::files::dicom

#endif
