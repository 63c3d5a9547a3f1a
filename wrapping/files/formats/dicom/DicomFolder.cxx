#include "wrapping/files/formats/dicom/DicomFolder.h"

#include "gdcmSerieHelper.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/bytes/InputFile.h"
#include "wrapping/files/bytes/Parallel.h"
#include "wrapping/files/formats/dicom/DicomTags.h"

namespace cudafilters::files::dicom
{
namespace
{
namespace fs = std::filesystem;

/** Passes over reports and notes, but not over a slice that cannot be read. */
std::optional<Instance>
ReadIfImage(const Path & path)
{
  try
  {
    return Instance::Read(path);
  }
  catch (const std::exception & error)
  {
    const std::string name = path.filename().string();
    const bool        isDicom = InputFile(path, Compression::None, 128).ReadUpTo(4) == "DICM";
    Require(!isDicom && (ExtensionOf(path) != ".dcm" || name.front() == '.'), "'" + name + "': " + error.what());
    return std::nullopt;
  }
}

/** Told apart and ordered as ITK's GDCMSeriesFileNames does. That class would hold all pixels of the folder. */
std::map<std::string, std::vector<Instance>>
FindSeries(const Path & folder)
{
  std::vector<Path> paths;
  std::copy_if(fs::directory_iterator(folder), {}, std::back_inserter(paths), [](auto & entry) {
    return entry.is_regular_file();
  });
  std::sort(paths.begin(), paths.end());
  std::vector<std::optional<Instance>> instances(paths.size());
  ForEachInParallel(paths.size(), [&](std::size_t i) { instances[i] = ReadIfImage(paths[i]); });

  gdcm::SerieHelper helper;
  helper.SetUseSeriesDetails(true);
  helper.CreateDefaultUniqueSeriesIdentifier();
  std::map<std::string, std::vector<Instance>> series;
  for (std::optional<Instance> & instance : instances)
  {
    if (instance)
    {
      series[helper.CreateUniqueSeriesIdentifier(instance->file)].push_back(*instance);
    }
  }
  return series;
}

std::string
Describe(const std::vector<Instance> & series)
{
  const gdcm::DataSet & tags = series.front().Tags();
  const std::string     title = TextOf(tags, SeriesDescription);
  return TextOf(tags, Modality) + (title.empty() ? "" : " \"" + title + '"') + ", " + std::to_string(series.size()) +
         (series.size() == 1 ? " file" : " files") + ", UID " + TextOf(tags, SeriesInstanceUid);
}
} // namespace

std::vector<Instance>
ReadSeries(const Path & folder, const std::string & choice)
{
  std::vector<std::vector<Instance>> matches;
  std::string                        list;
  std::size_t                        number = 0;
  for (const auto & [key, series] : FindSeries(folder))
  {
    if (++number; choice.empty() || choice == std::to_string(number) ||
                  choice == TextOf(series.front().Tags(), SeriesInstanceUid))
    {
      matches.push_back(series);
    }
    list += (number == 1 ? " " : "; ") + std::to_string(number) + " (" + Describe(series) + ")";
  }
  Require(number > 0, "a folder must hold DICOM images, and this one has none");
  Require(matches.size() == 1, "choose one of its series with --series:" + list);
  return matches.front();
}
} // namespace cudafilters::files::dicom
