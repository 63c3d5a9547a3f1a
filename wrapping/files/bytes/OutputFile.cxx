#include "wrapping/files/bytes/OutputFile.h"

#include <cerrno>
#include <system_error>

namespace cudafilters::files
{
OutputFile::OutputFile(const std::filesystem::path & path)
  : m_Stream(path, std::ios::binary)
{
  Check();
}

void
OutputFile::Write(std::string_view bytes)
{
  m_Stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  Check();
}

void
OutputFile::MoveTo(std::uint64_t position)
{
  m_Stream.seekp(static_cast<std::streamoff>(position));
  Check();
}

std::uint64_t
OutputFile::Position()
{
  const std::streamoff position = m_Stream.tellp();
  Check();
  return position;
}

void
OutputFile::Close()
{
  m_Stream.close();
  Check();
}

void
OutputFile::Check() const
{
  if (m_Stream.fail())
  {
    throw std::runtime_error(std::generic_category().message(errno));
  }
}

void
WriteWholeFile(const std::filesystem::path & path, std::string_view bytes)
{
  OutputFile file(path);
  file.Write(bytes);
  file.Close();
}
} // namespace cudafilters::files
