#include "wrapping/files/Names.h"

#include "itksys/SystemTools.hxx"
#include "wrapping/files/bytes/Damage.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace cudafilters::files
{
namespace fs = std::filesystem;

std::string
ExtensionOf(const Path & path)
{
  const std::string last = itksys::SystemTools::LowerCase(path.extension().string());
  return last == ".gz" ? ExtensionOf(path.stem()) + last : last;
}

std::string
StemOf(const Path & path)
{
  const std::string name = path.filename().string();
  return name.substr(0, name.size() - ExtensionOf(path).size());
}

Path
FollowLinks(Path path)
{
  constexpr int mostLinks = 40;
  for (int links = 0; fs::is_symlink(path); ++links)
  {
    Require(links < mostLinks, "its symbolic links form a loop");
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

bool
IsAmong(const Path & file, const std::vector<Path> & files)
{
  return std::any_of(files.begin(), files.end(), [&](const Path & other) {
    std::error_code missing;
    return fs::equivalent(file, other, missing);
  });
}

std::string
NumberedName(const std::string & pattern, long number)
{
  const std::size_t begin = pattern.find('%');
  const std::size_t end = pattern.find_first_not_of("0123456789.", begin + 1);
  Require(begin != std::string::npos && end - begin < 5 && std::string_view("diu").find(pattern[end]) < 3,
          "the pattern of its data files, '" + pattern + "', has no number such as %03d");

  const std::string  width = '0' + pattern.substr(begin + 1, end - begin - 1);
  std::ostringstream name;
  name << pattern.substr(0, begin) << std::setfill(width[1] == '0' || width[1] == '.' ? '0' : ' ')
       << std::setw(std::stoi('0' + width.substr(width.find('.') + 1))) << number << pattern.substr(end + 1);
  return name.str();
}
} // namespace cudafilters::files
