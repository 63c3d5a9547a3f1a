#include "wrapping/cli/files/Completeness.h"

#include "gdcmReader.h"
#include "itkByteSwapper.h"

#include "itkMetaImageIO.h"
#include "itkVTKImageIO.h"
#include "itk_zlib.h"
#include "nifti1_io.h"
#include "wrapping/cli/files/Tiff.h"

#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iterator>
#include <map>

namespace cudafilters::cli
{
namespace
{
namespace fs = std::filesystem;

/** In floating point, since a damaged header may claim anything. */
void
RequireBytes(std::uintmax_t present, double promised)
{
  if (static_cast<double>(present) < promised)
  {
    std::ostringstream text;
    text << "the file is cut short: it holds " << present << " of " << std::fixed << std::setprecision(0) << promised
         << " bytes";
    throw std::runtime_error(text.str());
  }
}

double
PixelBytes(const itk::ImageIOBase & io)
{
  double bytes = static_cast<double>(io.GetComponentSize()) * io.GetNumberOfComponents();
  for (unsigned int axis = 0; axis < io.GetNumberOfDimensions(); ++axis)
  {
    bytes *= static_cast<double>(io.GetDimensions(axis));
  }
  return bytes;
}

std::uint32_t
ReadLittleEndian(std::istream & file)
{
  std::uint32_t number = 0;
  Require(file.read(reinterpret_cast<char *>(&number), sizeof(number)).good());
  itk::ByteSwapper<std::uint32_t>::SwapFromSystemToLittleEndian(&number);
  return number;
}

/** Of zlib or gzip data from `offset` on, whose checksums must be right too. */
void
RequireInflated(const fs::path & path, std::streamoff offset, double wanted)
{
  constexpr int anyHeader = MAX_WBITS + 32;
  z_stream      stream{};
  Require(inflateInit2(&stream, anyHeader) == Z_OK);
  const std::unique_ptr<z_stream, int (*)(z_stream *)> end(&stream, inflateEnd);

  std::ifstream      file(path, std::ios::binary);
  std::vector<Bytef> input(std::size_t{ 1 } << 18);
  std::vector<Bytef> output(input.size());
  std::uintmax_t     size = 0;
  file.seekg(offset);
  for (int status = Z_OK; status != Z_STREAM_END || static_cast<double>(size) < wanted;)
  {
    if (status == Z_STREAM_END) // Parallel compressors write one stream after another.
    {
      inflateReset(&stream);
    }
    if (stream.avail_in == 0)
    {
      file.read(reinterpret_cast<char *>(input.data()), static_cast<std::streamsize>(input.size()));
      stream.next_in = input.data();
      stream.avail_in = static_cast<uInt>(file.gcount());
    }
    stream.next_out = output.data();
    stream.avail_out = static_cast<uInt>(output.size());
    status = inflate(&stream, Z_NO_FLUSH);
    Require(status == Z_OK || status == Z_STREAM_END);
    size += output.size() - stream.avail_out;
  }
}

/** Where pixels lie in a file. */
struct Data
{
  fs::path       path;
  std::streamoff offset;
  double         bytes;
  bool           isCompressed;
};

void
CheckData(const Data & data)
{
  if (!fs::exists(data.path))
  {
    throw std::runtime_error("its data file '" + data.path.filename().string() + "' is missing");
  }
  data.isCompressed ? RequireInflated(data.path, data.offset, data.bytes)
                    : RequireBytes(fs::file_size(data.path), static_cast<double>(data.offset) + data.bytes);
}

void
CheckNifti(itk::ImageIOBase & io)
{
  const std::unique_ptr<nifti_image, void (*)(nifti_image *)> image(nifti_image_read(io.GetFileName(), 0),
                                                                    nifti_image_free);
  Require(image != nullptr);
  const std::unique_ptr<char, void (*)(void *)> data(nifti_findimgname(image->iname, image->nifti_type), std::free);
  const fs::path                                path = data ? data.get() : image->iname;
  const double bytes = std::max(image->iname_offset, 0) + static_cast<double>(image->nvox) * image->nbyper;
  CheckData({ path, 0, bytes, std::ifstream(path, std::ios::binary).get() == 0x1F && path.extension() == ".gz" });
}

void
CheckMetaImage(itk::ImageIOBase & io)
{
  const MetaImage & image = *dynamic_cast<itk::MetaImageIO &>(io).GetMetaImagePointer();
  const std::string name = image.ElementDataFileName();
  if (name.rfind("LIST", 0) == 0 || name.find('%') != std::string::npos || !image.BinaryData())
  {
    return;
  }

  Data data{ io.GetFileName(), std::max(image.HeaderSize(), 0), PixelBytes(io), image.CompressedData() };
  if (name != "LOCAL" && name != "Local" && name != "local")
  {
    data.path = data.path.parent_path() / name;
    if (!fs::exists(data.path) && fs::exists(data.path.string() + ".gz"))
    {
      data = { data.path.string() + ".gz", data.offset, data.bytes, true };
    }
  }
  else if (data.offset == 0)
  {
    std::ifstream header(data.path, std::ios::binary);
    for (std::string line; line.find("ElementDataFile") == std::string::npos && std::getline(header, line);)
    {
      data.offset += static_cast<std::streamoff>(line.size()) + 1;
    }
  }
  CheckData(data);
}

/** NRRD's reader notices by itself, but only after it has taken the memory; and its writer does not. */
void
CheckNrrd(itk::ImageIOBase & io)
{
  Data          data{ io.GetFileName(), 0, PixelBytes(io), false };
  std::ifstream header(data.path, std::ios::binary);
  bool          isRaw = false;
  std::string   detached;
  for (std::string line; std::getline(header, line) && line.size() > 1;)
  {
    data.offset += static_cast<std::streamoff>(line.size()) + 1;
    isRaw = isRaw || line == "encoding: raw";
    if (line.rfind("data file: ", 0) == 0 || line.rfind("datafile: ", 0) == 0)
    {
      detached = line.substr(line.find(':') + 2);
    }
  }
  if (isRaw && detached.empty())
  {
    CheckData({ data.path, data.offset + 1, data.bytes, false });
  }
  else if (isRaw && fs::exists(data.path.parent_path() / detached)) // Otherwise it may be a list or a pattern.
  {
    CheckData({ data.path.parent_path() / detached, 0, data.bytes, false });
  }
}

void
CheckVtk(itk::ImageIOBase & io)
{
  const auto offset = static_cast<std::streamoff>(dynamic_cast<itk::VTKImageIO &>(io).GetHeaderSize());
  if (io.GetFileType() != itk::IOFileEnum::ASCII)
  {
    CheckData({ io.GetFileName(), offset, PixelBytes(io), false });
    return;
  }
  std::ifstream file(io.GetFileName());
  const auto    numbers = std::distance(std::istream_iterator<std::string>(file.seekg(offset)), {});
  Require(static_cast<double>(numbers) * io.GetComponentSize() >= PixelBytes(io));
}

/** Pixel data is a length and a value; or, if compressed, items of that form and one that ends them. */
void
CheckDicom(itk::ImageIOBase & io)
{
  const gdcm::Tag pixelData(0x7FE0, 0x0010);
  gdcm::Reader    reader;
  reader.SetFileName(io.GetFileName());
  Require(reader.ReadUpToTag(pixelData, { pixelData }));
  const gdcm::TransferSyntax & syntax = reader.GetFile().GetHeader().GetDataSetTransferSyntax();
  if (syntax.IsEncoded() || syntax.GetSwapCode() == gdcm::SwapCode::BigEndian)
  {
    return;
  }

  constexpr std::uint32_t undefinedLength = 0xFFFFFFFF;
  constexpr std::uint32_t endOfItems = 0xE0DDFFFE;
  const auto              position = static_cast<std::streamoff>(reader.GetStreamCurrentPosition());
  std::ifstream           file(io.GetFileName(), std::ios::binary);
  if (const std::uint32_t length = ReadLittleEndian(file.seekg(position - 4)); length != undefinedLength)
  {
    CheckData({ io.GetFileName(), position, static_cast<double>(length), false });
    return;
  }
  while (ReadLittleEndian(file) != endOfItems)
  {
    file.ignore(ReadLittleEndian(file));
  }
}

void
CheckTiff(itk::ImageIOBase & io)
{
  CheckTiffPages(io.GetFileName());
}

/** Walks from marker to marker, as far as the one that ends the image. */
void
CheckJpeg(itk::ImageIOBase & io)
{
  constexpr int prefix = 0xFF;
  constexpr int firstRestart = 0xD0;
  constexpr int endOfImage = 0xD9;

  std::ifstream file(io.GetFileName(), std::ios::binary);
  for (int marker = 0; marker != endOfImage;)
  {
    marker = file.ignore(std::numeric_limits<std::streamsize>::max(), prefix).peek();
    Require(file.good());
    if (marker > 1 && marker != prefix && (marker < firstRestart || marker > endOfImage))
    {
      const int high = file.ignore().get();
      file.ignore(high * 256 + file.get() - 2);
    }
  }
}

/** Walks from chunk to chunk, as far as the last. */
void
CheckPng(itk::ImageIOBase & io)
{
  std::ifstream file(io.GetFileName(), std::ios::binary);
  file.ignore(8);
  for (std::string type(4, ' '); type != "IEND";)
  {
    std::uint32_t length = 0;
    file.read(reinterpret_cast<char *>(&length), sizeof(length)).read(type.data(), 4);
    itk::ByteSwapper<std::uint32_t>::SwapFromSystemToBigEndian(&length);
    ReadLittleEndian(file.ignore(length)); // The checksum.
  }
}

void
CheckBmp(itk::ImageIOBase & io)
{
  std::ifstream file(io.GetFileName(), std::ios::binary);
  RequireBytes(fs::file_size(io.GetFileName()), ReadLittleEndian(file.ignore(2)));
}
} // namespace

void
CheckComplete(itk::ImageIOBase & io)
{

  static const std::map<std::string_view, void (*)(itk::ImageIOBase &)> checks{
    { "BMPImageIO", CheckBmp },        { "GDCMImageIO", CheckDicom },  { "JPEGImageIO", CheckJpeg },
    { "MetaImageIO", CheckMetaImage }, { "NiftiImageIO", CheckNifti }, { "NrrdImageIO", CheckNrrd },
    { "PNGImageIO", CheckPng },        { "TIFFImageIO", CheckTiff },   { "VTKImageIO", CheckVtk }
  };
  if (const auto check = checks.find(io.GetNameOfClass()); check != checks.end())
  {
    check->second(io);
  }
}
} // namespace cudafilters::cli
