#ifndef cudafilters_OutputFile_h
#define cudafilters_OutputFile_h

#include <filesystem>
#include <fstream>

namespace cudafilters::files
{
/** A new file. Every member throws the system's reason if the disk refuses. */
class OutputFile
{
public:
  explicit OutputFile(const std::filesystem::path & path);

  void
  Write(std::string_view bytes);

  void
  MoveTo(std::uint64_t position);

  std::uint64_t
  Position();

  /** Without this call, the loss of the last bytes would go unnoticed. */
  void
  Close();

  /** For a library that writes by itself. Close reports its failures. */
  std::ostream &
  Stream()
  {
    return m_Stream;
  }

private:
  void
  Check() const;

  std::ofstream m_Stream;
};

void
WriteWholeFile(const std::filesystem::path & path, std::string_view bytes);
} // namespace cudafilters::files

#endif
