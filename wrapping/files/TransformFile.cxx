#include "wrapping/files/TransformFile.h"

#include "itkMatlabTransformIO.h"
#include "itkTransformFileReader.h"
#include "itkTxtTransformIO.h"
#include "itksys/DynamicLoader.hxx"
#include "wrapping/catalog/Transforms.h"
#include "wrapping/files/Errors.h"
#include "wrapping/files/ImageReader.h"
#include "wrapping/files/formats/TextHeader.h"

namespace cudafilters::files
{
namespace
{
/** HDF5's libraries are large, so they load only now, and a wheel leaves them out. */
void
RegisterHdf5()
{
  using Loader = itksys::DynamicLoader;
  const Loader::LibraryHandle library = Loader::OpenLibrary(CUDAFILTERS_HDF5_TRANSFORMS);
  const Loader::SymbolPointer registerFactory =
    library != nullptr ? Loader::GetSymbolAddress(library, "_ZN3itk39HDF5TransformIOFactoryRegister__PrivateEv")
                       : nullptr;
  if (registerFactory == nullptr)
  {
    throw std::runtime_error(
      "this installation lacks ITK's reader of HDF5; save the transform as .tfm, .mat or a field");
  }
  registerFactory();
}

itk::TransformBase::Pointer
ToField(ImageFile field)
{
  if (field.VolumeCount() != 1)
  {
    throw std::runtime_error("it is a series of " + field.Describe() + ", and not ITK's field of vectors");
  }
  if (const auto header = std::exchange(field.header, nullptr))
  {
    header->Detach(field); // NIfTI's displacements then point as ITK's do.
  }
  return NewField((field.spaces ? field.InMillimetres() : field).VolumeAt(0));
}

itk::TransformBase::Pointer
ReadWithItk(const Path & path, const std::string & extension)
{
  if (!is_regular_file(path))
  {
    throw std::runtime_error("there is no such file");
  }
  const auto reader = itk::TransformFileReaderTemplate<double>::New();
  if (extension == ".mat")
  {
    reader->SetTransformIO(itk::MatlabTransformIOTemplate<double>::New());
  }
  else if (extension == ".tfm" || extension == ".txt")
  {
    reader->SetTransformIO(itk::TxtTransformIOTemplate<double>::New());
  }
  else
  {
    RegisterHdf5();
  }
  reader->SetFileName(path.string());
  reader->Update();
  if (reader->GetTransformList()->size() != 1)
  {
    throw std::runtime_error("it holds " + std::to_string(reader->GetTransformList()->size()) +
                             " transforms, and no composite that says their order");
  }
  return reader->GetTransformList()->front();
}
} // namespace

TransformFile::TransformFile(const std::string & text)
  : path(text)
{
  const std::size_t comma = text.rfind(',');
  if (text.size() > 2 && text.front() == '[' && text.back() == ']' && comma != std::string::npos)
  {
    path = Trimmed(std::string_view(text).substr(1, comma - 1));
    const std::string_view flag = Trimmed(std::string_view(text).substr(comma + 1, text.size() - comma - 2));
    if (flag != "0" && flag != "1")
    {
      throw std::invalid_argument("transform " + text + ": expected [FILE,1] for the inverse, or [FILE,0]");
    }
    isInverted = flag == "1";
  }
}

itk::TransformBase::Pointer
TransformFile::Read() const
{
  const std::string extension = ExtensionOf(path);
  const bool        isItks =
    extension == ".tfm" || extension == ".txt" || extension == ".mat" || extension == ".h5" || extension == ".hdf5";
  ImageFile field = isItks ? ImageFile() : ReadImageFile(path);
  return AboutFile("read", path, [&] {
    itk::TransformBase::Pointer transform = isItks ? ReadWithItk(path, extension) : ToField(std::move(field));
    const unsigned int          dimension = transform->GetInputSpaceDimension();
    if (dimension < 2 || dimension > 3 || transform->GetOutputSpaceDimension() != dimension)
    {
      throw std::runtime_error("it is no transform of two or three axes");
    }
    transform = isInverted ? InverseOf(*transform) : transform;
    if (!transform)
    {
      throw std::runtime_error("it has no inverse; for a warp, name the file of its inverse");
    }
    return transform;
  });
}
} // namespace cudafilters::files
