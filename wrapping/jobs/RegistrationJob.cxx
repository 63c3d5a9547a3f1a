#include "wrapping/jobs/RegistrationJob.h"

#include "wrapping/catalog/Registration.h"
#include "wrapping/catalog/Transforms.h"
#include "wrapping/jobs/FilterFile.h"

#include <sstream>

namespace cudafilters::jobs
{
namespace
{
AnyImage
ReadOneVolume(const ImageReader & reader, const Path & path, double millimetresPerUnit)
{
  if (reader.Header().VolumeCount() != 1 || reader.Header().format.channels != 1)
  {
    throw std::invalid_argument("'" + path.string() + "' has " + reader.Header().Describe() +
                                ", and register takes one volume of one channel; give --time or --channel");
  }
  const QuietLibraries quiet;
  AnyImage             volume = reader.Read().VolumeAt(0);
  const double         factor = reader.Header().millimetresPerUnit / millimetresPerUnit;
  volume.spacing = volume.spacing * Spacing{ factor, factor, volume.dimension == 3 ? factor : 1 };
  volume.placement.origin = factor * volume.placement.origin;
  return volume;
}

std::vector<std::string>
DescribeLevels(const std::vector<RegistrationStep> & steps)
{
  std::vector<std::string> lines;
  for (auto first = steps.begin(), end = first; first != steps.end(); first = end)
  {
    end = std::find_if(first, steps.end(), [&](const RegistrationStep & step) { return step.level != first->level; });
    std::ostringstream line;
    line << "level " << first->level << ": mean squared difference from " << first->metric << " to "
         << (end - 1)->metric;
    lines.push_back(line.str());
  }
  return lines;
}

/** Without pixels. */
ImageFile
FieldLike(const ImageFile & fixed)
{
  ImageFile field{ fixed.axes,
                   { PixelType::Float64, fixed.VolumeAt(0).dimension },
                   itk::IOPixelEnum::VECTOR,
                   nullptr,
                   fixed.origin,
                   fixed.millimetresPerUnit,
                   fixed.isInPatientSpace,
                   fixed.isCalibrated,
                   fixed.spaces };
  field.axes.resize(fixed.SpaceAxisCount());
  return field;
}
} // namespace

Totals
RegisterFiles(const RegistrationRequest & request)
{
  const auto isSame = [](const Path & a, const Path & b) {
    return weakly_canonical(absolute(a)) == weakly_canonical(absolute(b));
  };
  if (isSame(request.output, request.fixed) ||
      (!request.field.empty() && (isSame(request.field, request.fixed) || isSame(request.field, request.input) ||
                                  isSame(request.field, request.output))))
  {
    throw std::invalid_argument("the output and the field need names of their own");
  }

  Request warping = request;
  warping.calls = { Call("Resample")
                      .SetArgument(key::Like, key::Like.Parse(request.fixed.string()))
                      .Set(key::Interpolation, { "linear" }) };
  const std::future<void> started = StartDevice(request);
  const ImageReader       moving = OpenInput(warping);
  const MaskFile fixed(request.fixed, MaskFile::Use::Values, { "", false, request.unevenSlices, request.picks });
  const double   unit = moving.Header().millimetresPerUnit;
  ImageWriter(request.output, request.writing).CheckHolds(moving.Header().On(fixed.Describe().GetGrid()));

  ImageFile                  field = FieldLike(fixed.Reader().Header());
  std::optional<ImageWriter> fieldWriter;
  if (!request.field.empty())
  {
    if (field.millimetresPerUnit != unit)
    {
      throw std::invalid_argument("--field: the two images have different units; convert one with --voxel-size");
    }
    fieldWriter.emplace(request.field, WriteOptions{ request.writing.compress });
    fieldWriter->CheckHolds(field);
  }

  const AnyImage target = ReadOneVolume(fixed.Reader(), request.fixed, unit);
  const AnyImage source = ReadOneVolume(moving, request.input, unit);
  started.wait();
  const Clock::time_point start = Clock::now();
  Registration            registration;
  {
    ProgressBar bar(1);
    const auto  progress = [&](double share) {
      bar.Show(0, share);
      return true;
    };
    registration = Register(target, source, request.calls.front(), unit, { request.device, progress });
  }
  const Clock::duration time = Clock::now() - start;

  warping.calls.front().Set(key::Transform, { NewField(registration.field) });
  Totals totals = FilterFile(warping, [](double) { return true; });
  totals.warnings.clear(); // That has printed them.
  if (fieldWriter)
  {
    const QuietLibraries quiet;
    field.pixels = registration.field.pixels;
    fieldWriter->Write(field);
    if (const std::optional<std::string> warning = fieldWriter->Commit())
    {
      totals.warnings.push_back(*warning);
    }
  }
  totals.lastRun = registration.report;
  totals.time += time;
  totals.measures = DescribeLevels(registration.steps);
  return totals;
}
} // namespace cudafilters::jobs
