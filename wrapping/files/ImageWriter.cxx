#include "wrapping/files/ImageWriter.h"

#include "wrapping/files/Errors.h"
#include "wrapping/files/Pictures.h"
#include "wrapping/files/bytes/Damage.h"
#include "wrapping/files/formats/Formats.h"

namespace cudafilters::files
{
namespace
{
bool
BelongsTo(const Path & file, const Path & header, const FileFormat & format)
{
  try
  {
    return IsAmong(file, format.Open(header, {}).OtherFiles());
  }
  catch (const std::exception &) // What cannot be read vouches for nothing.
  {
    return false;
  }
}

std::string
InWords(const Losses & losses)
{
  std::string text = losses.front();
  for (std::size_t i = 1; i < losses.size(); ++i)
  {
    text += (i + 1 < losses.size() ? ", " : " and ") + losses[i];
  }
  return text;
}
} // namespace

ImageWriter::ImageWriter(const Path & path, const WriteOptions & options)
  : m_Options(options)
  , m_Format(options.isDicomSeries ? DicomFormat() : *AboutFile("write", path, [&] { return &FormatOfName(path); }))
  , m_Draft(AboutFile("write", path, [&] {
    return Draft(path, options.isDicomSeries, [this](const Path & file) { return MayReplace(file); });
  }))
{}

void
ImageWriter::Spare(const std::vector<Path> & inputs)
{
  m_Inputs.insert(m_Inputs.end(), inputs.begin(), inputs.end());
}

bool
ImageWriter::MayReplace(const Path & file) const
{
  const Path & name = m_Draft.Name();
  return (!IsAmong(file, m_Inputs) || IsAmong(name, m_Inputs)) &&
         (BelongsTo(file, name, m_Format) || BelongsTo(file, FollowLinks(name), m_Format));
}

ImageFile
ImageWriter::Fitted(ImageFile image, Losses & losses) const
{
  const bool isOwn = image.header && m_Format.Owns(*image.header);
  if (!isOwn || !m_Format.KeepsHeader(image, m_Draft.Main()))
  {
    Require(!m_Options.isDicomSeries,
            isOwn && image.isRetyped
              ? "the input's DICOM tags cannot describe " + NameOf(image.format.type) + " pixels; .nrrd can"
            : isOwn && (image.isRegridded || image.turn)
              ? "the input's DICOM tags cannot describe another grid; .nrrd can"
              : "only a whole DICOM image can be written as a series");
    // Few readers of NRRD heed a unit, and those of TIFF do.
    const bool keepsUnit = isOwn ? m_Format.HoldsUnits() : !image.header && &m_Format == &TiffFormat();
    if (const std::shared_ptr<const Header> header = std::exchange(image.header, nullptr))
    {
      losses = header->Detach(image);
    }
    if (isOwn)
    {
      losses.emplace_back("the rest of the input's header");
    }
    if (!image.palette.empty() && !m_Format.HoldsPalettes())
    {
      losses.emplace_back("the colours of the palette");
    }
    TurnUpright(image);
    image = keepsUnit ? image : image.InMillimetres();
    image.isCompressed = false;
    Require(m_Format.CanHold(image),
            "this format cannot hold " + image.Describe() + "; .nrrd and .mha can" +
              (image.isRetyped ? ", or name another --type" : ""));
  }
  image.isCompressed = m_Options.compress.value_or(image.isCompressed);
  return image;
}

void
ImageWriter::CheckHolds(const ImageFile & header) const
{
  Losses unreported;
  AboutFile("write", m_Draft.Name(), [&] { Fitted(header, unreported); });
}

bool
ImageWriter::Holds(const ImageFile & header) const
try
{
  CheckHolds(header);
  return true;
}
catch (const std::runtime_error &)
{
  return false;
}

void
ImageWriter::Write(ImageFile image)
{
  AboutFile("write", m_Draft.Name(), [&] {
    image = Fitted(std::move(image), m_Losses);
    m_Format.Write(image, m_Draft, m_Losses);
  });
}

bool
ImageWriter::CanWriteParts() const
{
  return &m_Format == &MetaImageFormat() && m_Options.compress != true;
}

void
ImageWriter::WritePart(const ImageFile & header, std::size_t volume, const AnyImage & part)
{
  AboutFile("write", m_Draft.Name(), [&] {
    if (!m_Parts)
    {
      m_PartsOffset = m_Parts.emplace(BeginMetaImage(Fitted(header, m_Losses), m_Draft)).Position();
    }
    files::WritePart(*m_Parts, m_PartsOffset, header.VolumeAt(0).region.Size(), volume, part.GetView());
  });
}

std::optional<std::string>
ImageWriter::Commit()
{
  AboutFile("write", m_Draft.Name(), [&] {
    if (m_Parts)
    {
      m_Parts->Close();
    }
    m_Draft.Commit();
  });
  return m_Losses.empty() ? std::nullopt
                          : std::optional("'" + m_Draft.Name().string() + "' does not keep " + InWords(m_Losses));
}

std::optional<std::string>
WriteImageFile(const ImageFile & image, const Path & path)
{
  ImageWriter writer(path);
  writer.Write(image);
  return writer.Commit();
}
} // namespace cudafilters::files
