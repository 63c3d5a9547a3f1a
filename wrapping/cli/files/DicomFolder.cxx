#include "wrapping/cli/files/DicomFolder.h"

#include "gdcmMediaStorage.h"
#include "gdcmReader.h"
#include "itkGDCMImageIO.h"
#include "itkGDCMSeriesFileNames.h"
#include "itkMetaDataObject.h"
#include "wrapping/cli/files/Formats.h"
#include "wrapping/cli/files/ImageReader.h"

#include <fstream>
#include <set>

namespace cudafilters::cli
{
namespace
{
namespace fs = std::filesystem;

struct Series
{
  std::string              uid;
  std::string              description;
  std::vector<std::string> files;
};

Series
DescribeSeries(const std::vector<std::string> & files)
{
  const auto io = itk::GDCMImageIO::New();
  io->SetFileName(files.front());
  io->ReadImageInformation();
  const auto tag = [&](const char * key) {
    std::string value;
    itk::ExposeMetaData(io->GetMetaDataDictionary(), key, value);
    return value.substr(0, value.find_last_not_of(std::string(" \0", 2)) + 1);
  };
  const std::string title = tag("0008|103e");
  return { tag("0020|000e"),
           tag("0008|0060") + (title.empty() ? "" : " \"" + title + '"') + ", " + std::to_string(files.size()) +
             (files.size() == 1 ? " file" : " files"),
           files };
}

/** GDCM passes over a slice that it cannot read, as it does over reports and notes. */
bool
IsDamagedSlice(const fs::path & path)
{
  std::string magic(4, ' ');
  std::ifstream(path, std::ios::binary).ignore(128).read(magic.data(), 4);
  if (magic != "DICM")
  {
    return ExtensionOf(path) == ".dcm" && path.filename().string().front() != '.';
  }
  gdcm::Reader reader;
  reader.SetFileName(path.string().c_str());
  return !reader.Read() || gdcm::MediaStorage::IsImage(reader.GetFile().GetHeader().GetMediaStorage());
}

std::vector<Series>
FindSeries(const fs::path & folder)
{
  const auto finder = itk::GDCMSeriesFileNames::New();
  finder->SetUseSeriesDetails(true);
  finder->SetDirectory(folder.string());

  std::vector<Series> found;
  std::set<fs::path>  used;
  for (const std::string & key : std::vector(finder->GetSeriesUIDs()))
  {
    for (const std::string & file : found.emplace_back(DescribeSeries(finder->GetFileNames(key))).files)
    {
      used.insert(fs::path(file).filename());
    }
  }
  for (const fs::directory_entry & entry : fs::directory_iterator(folder))
  {
    if (entry.is_regular_file() && used.count(entry.path().filename()) == 0 && IsDamagedSlice(entry.path()))
    {
      throw std::runtime_error("'" + entry.path().filename().string() + "' is cut short or damaged");
    }
  }
  return found;
}

const Series &
Choose(const std::vector<Series> & found, const std::string & choice)
{
  if (found.empty())
  {
    throw std::runtime_error("a folder must hold DICOM images, and this one has none");
  }
  std::vector<const Series *> matches;
  std::string                 list;
  for (std::size_t i = 0; i < found.size(); ++i)
  {
    if (choice.empty() || choice == std::to_string(i + 1) || choice == found[i].uid)
    {
      matches.push_back(&found[i]);
    }
    list += (i == 0 ? " " : "; ") + std::to_string(i + 1) + " (" + found[i].description + ", UID " + found[i].uid + ")";
  }
  if (matches.size() != 1)
  {
    throw std::runtime_error("choose one of its series with --series:" + list);
  }
  return *matches.front();
}

Triple<double>
OriginOf(const ImageFile & slice)
{
  return { slice.axes[0].origin, slice.axes[1].origin, slice.axes[2].origin };
}

Triple<double>
DirectionOf(const ImageFile::Axis & axis)
{
  return { axis.direction[0], axis.direction[1], axis.direction[2] };
}

double
Length(const Triple<double> & vector)
{
  return std::hypot(vector.x, vector.y, vector.z);
}

/** As ITK's series reader does: at even steps from the first slice to the last, along the first one's normal. */
ImageFile::Axis
AxisThrough(const std::vector<ImageFile> & slices)
{
  constexpr double tolerance = 0.02; // Of a step. Scanners round positions.

  const ImageFile & first = slices.front();
  ImageFile::Axis   axis = first.axes[2];
  axis.size = slices.size();
  axis.spacing = Length(OriginOf(slices.back()) - OriginOf(first)) / static_cast<double>(axis.size - 1);

  bool isEven = true;
  for (std::size_t i = 1; i < slices.size(); ++i)
  {
    const ImageFile & slice = slices[i];
    if (slice.axes[2].size != 1 || slice.format.channels != first.format.channels ||
        !(slice.VolumeAt(0).region == first.VolumeAt(0).region) ||
        Length(DirectionOf(slice.axes[2]) - DirectionOf(axis)) > tolerance ||
        Length(OriginOf(slice) - OriginOf(slices[i - 1])) <= tolerance * axis.spacing)
    {
      throw std::runtime_error("the series is not one stack: its slices differ in size or angle, or share a position");
    }
    const Triple<double> step = DirectionOf(axis) * Spacing{ axis.spacing, axis.spacing, axis.spacing };
    isEven = isEven && Length(OriginOf(slice) - OriginOf(slices[i - 1]) - step) <= tolerance * axis.spacing;
  }
  if (!isEven)
  {
    PrintWarning(
      "the slices are tilted or unevenly spaced, or some are missing; the output takes them for an even stack");
  }
  return axis;
}

/** Each slice has its own rescaling, and so may have its own type. */
PixelType
TypeThatHolds(const std::vector<ImageFile> & slices)
{
  const auto all = [&](auto test) { return std::all_of(slices.begin(), slices.end(), test); };
  if (all([&](const ImageFile & slice) { return slice.format.type == slices.front().format.type; }))
  {
    return slices.front().format.type;
  }
  const auto fitsInt32 = [](const ImageFile & slice) {
    return SizeOf(slice.format.type) < 4 || slice.format.type == PixelType::Int32;
  };
  return all(fitsInt32) ? PixelType::Int32 : PixelType::Float64;
}
} // namespace

ImageFile
ReadDicomFolder(const fs::path & folder, const std::string & series)
{
  const std::vector<Series> found = FindSeries(folder);
  std::vector<ImageFile>    slices;
  for (const std::string & file : Choose(found, series).files)
  {
    slices.push_back(ReadImageFile(file));
  }

  ImageFile volume = slices.front();
  if (slices.size() == 1)
  {
    return volume;
  }
  // GDCM gives up on positions if two are equal.
  std::stable_sort(
    slices.begin(), slices.end(), [normal = DirectionOf(volume.axes[2])](const ImageFile & a, const ImageFile & b) {
      const Triple<double> along = (OriginOf(b) - OriginOf(a)) * normal;
      return along.x + along.y + along.z > 0;
    });
  volume.axes = slices.front().axes;
  volume.axes[2] = AxisThrough(slices);
  volume.format.type = TypeThatHolds(slices);
  volume.Allocate();
  VisitPixelType(volume.format.type, [&](auto wide) {
    auto * next = reinterpret_cast<decltype(wide) *>(volume.pixels.get());
    for (ImageFile & slice : slices)
    {
      VisitPixelType(slice.format.type, [&](auto narrow) {
        const auto count = static_cast<std::size_t>(slice.Bytes()) / sizeof(narrow);
        next = std::copy_n(reinterpret_cast<decltype(narrow) *>(slice.pixels.get()), count, next);
      });
      slice.pixels = nullptr;
    }
  });
  return volume;
}
} // namespace cudafilters::cli
