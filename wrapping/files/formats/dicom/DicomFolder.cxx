#include "wrapping/files/formats/dicom/DicomFolder.h"

#include "vnl/vnl_cross.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/bytes/InputFile.h"
#include "wrapping/files/bytes/Parallel.h"
#include "wrapping/files/formats/dicom/DicomStack.h"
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

using Series = std::vector<Instance>;

/** In the order of the text that `keyOf` gives for their tags. */
template <typename TKeyOf>
std::vector<Series>
GroupBy(const Series & files, TKeyOf keyOf)
{
  std::map<std::string, Series> groups;
  for (const Instance & file : files)
  {
    groups[keyOf(file.Tags())].push_back(file);
  }
  std::vector<Series> list;
  std::transform(
    groups.begin(), groups.end(), std::back_inserter(list), [](const auto & group) { return group.second; });
  return list;
}

/** Whether the parts of a series lie at angles or in each other, as a localizer or a second reconstruction does. */
bool
AreSeparateStacks(const Series & whole, const std::vector<Series> & parts, bool differInThickness)
{
  const Frame                            first = whole.front().Frames().front();
  const Vector                           normal = vnl_cross_3d(first.axes[0].direction, first.axes[1].direction);
  std::vector<std::pair<double, double>> spans;
  for (const Series & part : parts)
  {
    auto & [low, high] = spans.emplace_back(HUGE_VAL, -HUGE_VAL);
    for (const Instance & file : part)
    {
      const Frame frame = file.Frames().front();
      if (std::abs(dot_product(vnl_cross_3d(frame.axes[0].direction, frame.axes[1].direction), normal)) < 0.999)
      {
        return true;
      }
      low = std::min(low, dot_product(frame.position, normal));
      high = std::max(high, dot_product(frame.position, normal));
    }
  }
  std::sort(spans.begin(), spans.end());
  if (!differInThickness ||
      std::adjacent_find(spans.begin(), spans.end(), [](auto a, auto b) { return b.first <= a.second; }) == spans.end())
  {
    return false;
  }
  try
  {
    const Stack stack(whole);
    return stack.unevenSlices || stack.image.VolumeCount() > 1;
  }
  catch (const std::runtime_error &)
  {
    return true;
  }
}

/** ITK's GDCMSeriesFileNames would hold all pixels of the folder, and split every series whose slices differ in
 * thickness or, as in diffusion, in the name of their sequence. */
std::vector<Series>
FindSeries(const Path & folder)
{
  std::vector<Path> paths;
  std::copy_if(fs::directory_iterator(folder), {}, std::back_inserter(paths), [](auto & entry) {
    return entry.is_regular_file();
  });
  std::sort(paths.begin(), paths.end());
  std::vector<std::optional<Instance>> instances(paths.size());
  ForEachInParallel(paths.size(), [&](std::size_t i) { instances[i] = ReadIfImage(paths[i]); });

  Series all;
  for (const std::optional<Instance> & instance : instances)
  {
    if (instance)
    {
      all.push_back(*instance);
    }
  }

  std::vector<Series> found;
  for (const Series & series : GroupBy(all, [](const gdcm::DataSet & tags) {
         return TextOf(tags, SeriesInstanceUid) + '.' + TextOf(tags, SeriesNumber) +
                std::to_string(WordOf(tags, Rows).value_or(0)) + std::to_string(WordOf(tags, Columns).value_or(0));
       }))
  {
    const bool differInThickness =
      GroupBy(series, [](const gdcm::DataSet & tags) { return TextOf(tags, SliceThickness); }).size() > 1;
    const std::vector<Series> parts = GroupBy(
      series, [](const gdcm::DataSet & tags) { return TextOf(tags, SequenceName) + TextOf(tags, SliceThickness); });
    const bool isSplit = parts.size() > 1 && AreSeparateStacks(series, parts, differInThickness);
    isSplit ? static_cast<void>(found.insert(found.end(), parts.begin(), parts.end())) : found.push_back(series);
  }
  return found;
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
  for (const Series & series : FindSeries(folder))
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
