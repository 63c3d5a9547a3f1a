// Compressed files, for the accelerator. Paths are passed as the system's bytes.
#include "wrapping/files/UncompressedCopy.h"
#include "wrapping/files/bytes/Deflate.h"
#include "wrapping/files/bytes/InputFile.h"
#include "wrapping/python/Bindings.h"
#include "wrapping/python/Interpreter.h"

namespace cudafilters::python
{
void
BindFiles(nb::module_ & module)
{
  using files::UncompressedCopy;
  const auto pathOf = [](const nb::bytes & name) { return files::Path(std::string(name.c_str(), name.size())); };
  nb::class_<UncompressedCopy>(module, "UncompressedCopy")
    .def("name", [](const UncompressedCopy & copy) { return nb::bytes(copy.Name().string().c_str()); })
    .def("compress", &UncompressedCopy::Deflate, nb::call_guard<WithoutGil>());
  module.def("copy_for_reading", [pathOf](const nb::bytes & name, std::uint64_t pixelBytes) {
    const files::Path path = pathOf(name);
    const WithoutGil  released;
    return UncompressedCopy::ForReading(path, pixelBytes);
  });
  module.def(
    "copy_for_writing",
    [pathOf](
      const nb::bytes & name, bool isCompressed, int level, const std::string & compressor, std::uint64_t pixelBytes) {
      return UncompressedCopy::ForWriting(pathOf(name), { isCompressed, level, compressor }, pixelBytes);
    });

  using Bytes = nb::ndarray<std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
  module.def("inflate_into", [pathOf](const nb::bytes & name, std::uint64_t skipped, const Bytes & target) {
    files::InputFile file(pathOf(name), files::Compression::Deflate);
    const WithoutGil released;
    file.SkipUpTo(skipped);
    file.Read(target.data(), target.size());
    file.Finish();
  });
  module.def("deflated_blocks", [](const Bytes & bytes) {
    std::string blocks;
    {
      const WithoutGil released;
      blocks = files::DeflatedBlocks({ reinterpret_cast<const char *>(bytes.data()), bytes.size() });
    }
    return nb::bytes(blocks.data(), blocks.size());
  });
}
} // namespace cudafilters::python
