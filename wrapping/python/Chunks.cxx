// What the filters across Dask's chunks share with those of whole images.
#include "cuda/labels/Labels.h"
#include "cuda/labels/Otsu.h"
#include "wrapping/catalog/host/Holes.h"
#include "wrapping/python/Arguments.h"
#include "wrapping/python/Interpreter.h"

namespace cudafilters::python
{
namespace
{
template <typename TShape>
using Numbers = nb::ndarray<const std::uint64_t, TShape, nb::c_contig, nb::device::cpu>;

std::vector<std::uint64_t>
CountOtsuBins(const HostInput & pixels, const std::string & type, double lowest, double highest, std::size_t bins)
{
  OtsuHistogram    histogram{ ParsePixelType(type), lowest, highest, std::vector<std::uint64_t>(bins) };
  const WithoutGil released;
  histogram.Add(static_cast<const std::byte *>(pixels.data()),
                static_cast<std::int64_t>(pixels.nbytes() / SizeOf(histogram.type)));
  return histogram.counts;
}

/** The bytes of the threshold. */
nb::bytes
ChooseOtsuThreshold(const std::string & type, double lowest, double highest, std::vector<std::uint64_t> counts)
{
  const OtsuHistogram histogram{ ParsePixelType(type), lowest, highest, std::move(counts) };
  const PixelValue    threshold = histogram.Threshold();
  return nb::bytes(&threshold.bits, SizeOf(histogram.type));
}

std::vector<std::uint64_t>
EnclosingLabels(const Numbers<nb::ndim<1>> & labels, const Numbers<nb::shape<-1, 2>> & contacts)
{
  const auto * first = reinterpret_cast<const Contact *>(contacts.data());
  return FindEnclosingLabels({ labels.data(), labels.data() + labels.size() }, { first, first + contacts.shape(0) });
}
} // namespace

void
BindChunks(nb::module_ & module)
{
  module.def("count_otsu_bins", CountOtsuBins);
  module.def("choose_otsu_threshold", ChooseOtsuThreshold);
  module.def("enclosing_labels", EnclosingLabels);
  module.def("check_object_count",
             [](std::uint64_t count, const std::string & type) { CheckObjectCount(count, ParsePixelType(type)); });
}
} // namespace cudafilters::python
