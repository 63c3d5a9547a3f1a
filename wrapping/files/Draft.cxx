#include "wrapping/files/Draft.h"

#include "cuda/runtime/System.h"
#include "wrapping/files/bytes/Damage.h"

#include <algorithm>
#include <cerrno>
#include <fstream>

namespace cudafilters::files
{
namespace
{
namespace fs = std::filesystem;

Path
FolderOf(const Path & path)
{
  Path folder = path.has_parent_path() ? path.parent_path() : ".";
  Require(fs::is_directory(folder), "no such folder");
  return folder;
}
} // namespace

Draft::File::File(const Path & name)
  : target(FollowLinks(name))
  , folder(FolderOf(target))
  , draft(folder.Path() / (StemOf(name) + ExtensionOf(name)))
{}

Draft::Draft(Path name, bool isFolder, MayReplace mayReplace)
  : m_Name(std::move(name))
  , m_MayReplace(std::move(mayReplace))
{
  const Path & target = m_Files.emplace_back(m_Name).target;
  if (isFolder)
  {
    Require(!fs::exists(target) || (fs::is_directory(target) && fs::is_empty(target)),
            "it exists, and is not an empty folder");
    fs::create_directory(Main());
    return;
  }
  Require(!fs::exists(target) || fs::is_regular_file(target), "it exists, and is not a file");
  if (const std::string extension = ExtensionOf(m_Name); extension == ".mhd" || extension == ".nhdr")
  {
    Require(target.filename().string().find('%') == std::string::npos,
            "in the name of a detached header, % stands for a series of files");
  }
}

Path
Draft::Add(const Path & name)
{
  Require(!fs::exists(name) || (fs::is_regular_file(name) && m_MayReplace(name)),
          "its data would replace '" + name.filename().string() + "', which belongs to another image");
  return m_Files.emplace_back(name).draft;
}

Draft::DataFile
Draft::AddDataFile(std::string_view extension)
{
  const Path & header = m_Files.front().target;
  const Path   name = header.parent_path() / (StemOf(header) + std::string(extension));

  // Readers look beside the path that they were given, which may be the link or its target.
  const bool  isBesideBoth = fs::equivalent(FolderOf(header), FolderOf(m_Name));
  std::string reference = (isBesideBoth ? name.filename() : fs::canonical(FolderOf(name)) / name.filename()).string();
  Require(reference.find_first_of("%\r\n") == std::string::npos,
          "a detached header cannot name a data file with % or a line break in its path");
  if (reference.rfind("LIST", 0) == 0 || std::string_view(" \t=:").find(reference.front()) != std::string_view::npos)
  {
    reference.insert(0, "./");
  }
  return { Add(name), reference };
}

void
Draft::ProbeDisk() const
{
  errno = 0;
  if (!(std::ofstream(Main(), std::ios::binary | std::ios::app) << std::string(1 << 16, '\0') << std::flush))
  {
    Require(errno == 0, std::generic_category().message(errno));
  }
}

void
Draft::Commit() const
{
  for (const File & file : m_Files)
  {
    // A new data file is as private as its header.
    if (const Path & model = fs::exists(file.target) ? file.target : m_Files.front().target; fs::exists(model))
    {
      internal::CopyOwner(model, file.draft);
      std::error_code hasNoModes;
      fs::permissions(file.draft, fs::status(model).permissions(), hasNoModes);
    }
  }
  TemporaryFolder::WithoutInterruption([this] {
    std::for_each(m_Files.rbegin(), m_Files.rend(), [](const File & file) { fs::rename(file.draft, file.target); });
  });
}
} // namespace cudafilters::files
