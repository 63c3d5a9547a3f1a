#include "wrapping/jobs/TableJob.h"

#include "wrapping/files/Errors.h"
#include "wrapping/files/bytes/OutputFile.h"
#include "wrapping/jobs/TableText.h"

#include <iostream>

namespace cudafilters::jobs
{
namespace
{
Images
VolumesOf(const ImageReader & reader, Totals & totals)
{
  const QuietLibraries quiet;
  const ImageFile      file = reader.Read();
  totals.warnings.insert(totals.warnings.end(), reader.Warnings().begin(), reader.Warnings().end());
  Images volumes;
  for (std::size_t index = 0; index < file.VolumeCount(); ++index)
  {
    volumes.push_back(file.VolumeAt(index));
  }
  return volumes;
}

void
AddNames(LabelNames & names, const ImageFile & file, const Picks & picks)
{
  for (const auto & [layer, label, name] : file.header ? file.header->Segments() : std::vector<Header::Segment>())
  {
    if (!file.isPicked || picks.channel.value_or(layer) == static_cast<std::size_t>(layer))
    {
      names.emplace(std::pair(file.format.channels > 1 ? layer : 0, label.value_or(1)), name);
    }
  }
}

void
CheckLabels(const MaskFile & labels, const Path & path)
{
  const itk::IOPixelEnum kind = labels.Reader().Header().pixelKind;
  if (kind == itk::IOPixelEnum::RGB || kind == itk::IOPixelEnum::RGBA)
  {
    throw std::invalid_argument("'" + path.string() + "' holds colours, and not labels; --channel takes one of them");
  }
}
} // namespace

Totals
WriteTable(const TableRequest & request)
{
  const std::string    extension = ExtensionOf(request.output);
  std::optional<Draft> draft;
  if (!request.output.empty())
  {
    AboutFile(
      "write", request.output, [&] { draft.emplace(request.output, false, [](const Path &) { return false; }); });
  }

  const std::future<void> started = StartDevice(request);
  const ReadOptions       options{ request.series, request.compares, request.unevenSlices, request.picks };
  const MaskFile          labels(request.input, MaskFile::Use::Labels, options);
  const ImageFile &       header = labels.Reader().Header();
  CheckLabels(labels, request.input);
  TableOptions table{
    {}, request.labels, header.isCalibrated ? NameOfUnit(header.millimetresPerUnit) : "px", { request.device }
  };
  AddNames(table.names, header, request.picks);

  Totals totals;
  Images second;
  if (!request.second.empty())
  {
    const ImageReader reader = [&] {
      const QuietLibraries quiet;
      return ImageReader(request.second, options);
    }();
    if (const std::string mismatch = labels.FindMismatch(reader.Header()); !mismatch.empty())
    {
      throw std::invalid_argument("'" + request.input.string() + "' does not lie on '" + request.second.string() +
                                  "': " + mismatch);
    }
    if (!header.isCalibrated && reader.Header().isCalibrated)
    {
      table.unit = NameOfUnit(reader.Header().millimetresPerUnit);
    }
    request.compares ? AddNames(table.names, reader.Header(), request.picks) : void();
    second = VolumesOf(reader, totals);
  }
  Images first = VolumesOf(labels.Reader(), totals);
  for (AnyImage & volume : first)
  {
    volume.spacing = header.isCalibrated || second.empty() ? volume.spacing : second.front().spacing;
  }
  started.wait();

  const Clock::time_point start = Clock::now();
  const LabelTable        result = (request.compares ? CompareLabels : MeasureLabels)(first, second, table);
  totals.time = Clock::now() - start;
  totals.lastRun = result.report;

  const std::string text = extension == ".json" ? ToJson(result) : ToCsv(result);
  if (draft)
  {
    AboutFile("write", request.output, [&] {
      WriteWholeFile(draft->Main(), text);
      draft->Commit();
    });
  }
  else if (!(std::cout << text << std::flush))
  {
    throw std::runtime_error("cannot write the table to the standard output");
  }
  return totals;
}
} // namespace cudafilters::jobs
