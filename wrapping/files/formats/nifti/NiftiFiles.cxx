#include "wrapping/files/formats/nifti/NiftiFiles.h"

#include "wrapping/files/bytes/Deflate.h"

#include <algorithm>

namespace cudafilters::files
{
namespace
{
namespace fs = std::filesystem;

bool
IsNamedGzip(const Path & path)
{
  return ExtensionOf(path).size() > 4;
}
} // namespace

std::pair<Path, Path>
PairOf(const Path & path)
{
  const std::string extension = ExtensionOf(path);
  const auto        with = [&](const std::string & lower, const std::string & upper) {
    const std::string name = path.filename().string();
    const std::size_t dot = name.size() - extension.size();
    return path.parent_path() / std::string(name).replace(dot + 1, 3, std::isupper(name[dot + 1]) != 0 ? upper : lower);
  };
  if (extension.rfind(".nii", 0) == 0)
  {
    return { path, path };
  }
  return extension.rfind(".hdr", 0) == 0 ? std::pair(path, with("img", "IMG")) : std::pair(with("hdr", "HDR"), path);
}

Path
FindHalf(const Path & path)
{
  const Path other = IsNamedGzip(path) ? Path(path).replace_extension() : Path(path) += ".gz";
  return !fs::exists(path) && fs::exists(other) ? other : path;
}

Compression
CompressionOf(const Path & path, bool hasHeader)
{
  const bool mayBe = (hasHeader || IsNamedGzip(path)) && fs::is_regular_file(path);
  return mayBe && StartsAsGzip(InputFile(path).ReadUpTo(2)) ? Compression::Deflate : Compression::None;
}

void
WriteParts(const Path & path, const std::vector<std::string_view> & parts)
{
  OutputFile file(path);
  if (IsNamedGzip(path))
  {
    WriteDeflated(file, Wrapper::Gzip, parts);
  }
  else
  {
    std::for_each(parts.begin(), parts.end(), [&](std::string_view part) { file.Write(part); });
  }
  file.Close();
}
} // namespace cudafilters::files
