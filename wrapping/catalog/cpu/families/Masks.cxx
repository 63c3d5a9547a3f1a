// The filters of masks and labels, reconstructions and the watershed.
#include "itkCudaBinaryContourImageFilter.h"
#include "itkCudaBinaryFillholeImageFilter.h"
#include "itkCudaBinaryReconstructionByDilationImageFilter.h"
#include "itkCudaConnectedComponentImageFilter.h"
#include "itkCudaConnectedThresholdImageFilter.h"
#include "itkCudaGrayscaleFillholeImageFilter.h"
#include "itkCudaHMaximaImageFilter.h"
#include "itkCudaHMinimaImageFilter.h"
#include "itkCudaLabelContourImageFilter.h"
#include "itkCudaMorphologicalWatershedFromMarkersImageFilter.h"
#include "itkCudaMorphologicalWatershedImageFilter.h"
#include "itkCudaOtsuThresholdImageFilter.h"
#include "itkCudaReconstructionByDilationImageFilter.h"
#include "itkCudaReconstructionByErosionImageFilter.h"
#include "itkCudaRegionalMaximaImageFilter.h"
#include "itkCudaRegionalMinimaImageFilter.h"
#include "itkCudaRelabelComponentImageFilter.h"
#include "itkCudaSignedMaurerDistanceMapImageFilter.h"
#include "itkCudaValuedRegionalMaximaImageFilter.h"
#include "itkCudaValuedRegionalMinimaImageFilter.h"
#include "wrapping/catalog/MaskSteps.h"
#include "wrapping/catalog/cpu/Family.h"

namespace cudafilters::catalog
{
namespace
{
template <typename T>
Measures
OneMeasure(std::string_view name, T value)
{
  return { { name, { static_cast<Number>(value) } } };
}

template <typename TImage>
void
AddThresholds(ItkClasses & classes)
{
  using Bytes = ImageLike<TImage, std::uint8_t>;
  Add<itk::CudaOtsuThresholdImageFilter<TImage, Bytes>>(
    classes,
    "OtsuThreshold",
    [](auto & filter, auto & call) {
      filter.SetNumberOfHistogramBins(call[Key<int>("bins")]);
      filter.SetInsideValue(0);
      filter.SetOutsideValue(1);
      filter.SetMaskImage(call.template ImageOrNull<Bytes>(key::Mask));
      filter.SetMaskValue(call[Key<int>("mask-value")]);
      filter.SetMaskOutput(call[Key<bool>("mask-output")]);
      filter.SetReturnBinMidpoint(call[Key<bool>("return-bin-midpoint")]);
      filter.SetAutoMinimumMaximum(call.Or(Key<bool>("auto-minimum-maximum"), filter.GetAutoMinimumMaximum()));
    },
    [](const auto & filter) { return OneMeasure("Threshold", filter.GetThreshold()); });

  Add<itk::CudaConnectedThresholdImageFilter<TImage, Bytes>>(
    classes, "ConnectedThreshold", [](auto & filter, auto & call) {
      using Connectivity = itk::ConnectedThresholdImageFilterEnums::Connectivity;
      filter.SetLower(call.PixelOr(key::Lower, filter.GetLower()));
      filter.SetUpper(call.PixelOr(key::Upper, filter.GetUpper()));
      filter.SetConnectivity(call[key::FullyConnected] ? Connectivity::FullConnectivity
                                                       : Connectivity::FaceConnectivity);
      for (const std::vector<std::int64_t> & seed : call.Or(key::Seed, {}))
      {
        typename TImage::IndexType index{};
        std::copy_n(seed.begin(), index.size(), index.begin());
        filter.AddSeed(index);
      }
    });
}

template <typename TImage>
void
AddLabels(ItkClasses & classes)
{
  if constexpr (std::is_integral_v<typename TImage::PixelType>)
  {
    using Bytes = ImageLike<TImage, std::uint8_t>;
    Add<itk::CudaSignedMaurerDistanceMapImageFilter<TImage, ImageLike<TImage, float>>>(
      classes, "SignedMaurerDistanceMap", [](auto & filter, auto & call) {
        filter.SetSquaredDistance(call[Key<bool>("squared")]);
        filter.SetBackgroundValue(call.PixelOr(key::Background, 0));
        filter.SetUseImageSpacing(call[key::UseImageSpacing]);
        filter.SetInsideIsPositive(call[Key<bool>("inside-is-positive")]);
      });
    Add<itk::CudaConnectedComponentImageFilter<TImage, ImageLike<TImage, std::uint32_t>, Bytes>>(
      classes,
      "ConnectedComponent",
      [](auto & filter, auto & call) {
        filter.SetFullyConnected(call[key::FullyConnected]);
        filter.SetBackgroundValue(call.PixelOr(key::Background, 0));
        filter.SetMaskImage(call.template ImageOrNull<Bytes>(key::Mask));
      },
      [](const auto & filter) { return OneMeasure("ObjectCount", filter.GetObjectCount()); });
    Add<itk::CudaRelabelComponentImageFilter<TImage, TImage>>(
      classes,
      "RelabelComponent",
      [](auto & filter, auto & call) {
        filter.SetMinimumObjectSize(static_cast<itk::SizeValueType>(call[key::MinSize]));
        filter.SetSortByObjectSize(call[Key<bool>("sort-by-object-size")]);
      },
      [](const auto & filter) -> Measures {
        const auto & pixels = filter.GetSizeOfObjectsInPixels();
        const auto & physical = filter.GetSizeOfObjectsInPhysicalUnits();
        return { { "NumberOfObjects", { static_cast<Number>(filter.GetNumberOfObjects()) } },
                 { "OriginalNumberOfObjects", { static_cast<Number>(filter.GetOriginalNumberOfObjects()) } },
                 { "SizeOfObjectsInPixels", { pixels.begin(), pixels.end() } },
                 { "SizeOfObjectsInPhysicalUnits", { physical.begin(), physical.end() } } };
      });
    Add<itk::CudaLabelContourImageFilter<TImage, TImage>>(classes, "LabelContour", [](auto & filter, auto & call) {
      filter.SetFullyConnected(call[key::FullyConnected]);
      filter.SetBackgroundValue(call.PixelOr(key::Background, filter.GetBackgroundValue()));
    });
    Add<itk::CudaBinaryContourImageFilter<TImage, TImage>>(classes, "BinaryContour", [](auto & filter, auto & call) {
      filter.SetFullyConnected(call[key::FullyConnected]);
      filter.SetForegroundValue(call.PixelOr(key::Binary, filter.GetForegroundValue()));
      filter.SetBackgroundValue(call.PixelOr(key::Background, filter.GetBackgroundValue()));
    });
  }
}

template <typename TImage>
void
AddReconstructions(ItkClasses & classes)
{
  const auto withMask = [](auto & filter, auto & call) {
    filter.SetFullyConnected(call[key::FullyConnected]);
    filter.SetMaskImage(call.template ImageOrNull<TImage>(Key<AnyImage>("limit")));
  };
  Add<itk::CudaReconstructionByDilationImageFilter<TImage, TImage>>(classes, "ReconstructionByDilation", withMask);
  Add<itk::CudaReconstructionByErosionImageFilter<TImage, TImage>>(classes, "ReconstructionByErosion", withMask);
  Add<itk::CudaGrayscaleFillholeImageFilter<TImage, TImage>>(
    classes, "GrayscaleFillhole", [](auto & filter, auto & call) {
      filter.SetFullyConnected(call[key::FullyConnected]);
    });

  const auto withHeight = [](auto & filter, auto & call) {
    filter.SetFullyConnected(call[key::FullyConnected]);
    filter.SetHeight(call.PixelOr(key::Height, 0));
  };
  Add<itk::CudaHMaximaImageFilter<TImage, TImage>>(classes, "HMaxima", withHeight);
  Add<itk::CudaHMinimaImageFilter<TImage, TImage>>(classes, "HMinima", withHeight);

  if constexpr (IsUsualForMasks(PixelTypeOf<typename TImage::PixelType>()))
  {
    Add<itk::CudaBinaryFillholeImageFilter<TImage>>(classes, "BinaryFillhole", [](auto & filter, auto & call) {
      filter.SetFullyConnected(call[key::FullyConnected]);
      filter.SetForegroundValue(call.PixelOr(key::Binary, filter.GetForegroundValue()));
    });
    Add<itk::CudaBinaryReconstructionByDilationImageFilter<TImage>>(
      classes, "BinaryReconstructionByDilation", [withMask](auto & filter, auto & call) {
        withMask(filter, call);
        filter.SetForegroundValue(call.PixelOr(key::Binary, filter.GetForegroundValue()));
        filter.SetBackgroundValue(call.PixelOr(key::Background, filter.GetBackgroundValue()));
      });
  }
}

template <typename TImage>
void
AddWatersheds(ItkClasses & classes)
{
  using Bytes = ImageLike<TImage, std::uint8_t>;
  const auto connected = [](auto & filter, auto & call) { filter.SetFullyConnected(call[key::FullyConnected]); };
  const auto marked = [connected](auto & filter, auto & call) {
    connected(filter, call);
    filter.SetForegroundValue(1);
    filter.SetBackgroundValue(0);
  };
  Add<itk::CudaRegionalMaximaImageFilter<TImage, Bytes>>(
    classes, "RegionalMaxima", [marked](auto & filter, auto & call) {
      marked(filter, call);
      filter.SetFlatIsMaxima(call[Key<bool>("flat-is-maxima")]);
    });
  Add<itk::CudaRegionalMinimaImageFilter<TImage, Bytes>>(
    classes, "RegionalMinima", [marked](auto & filter, auto & call) {
      marked(filter, call);
      filter.SetFlatIsMinima(call[Key<bool>("flat-is-minima")]);
    });

  const auto isFlat = [](const auto & filter) { return OneMeasure("Flat", filter.GetFlat()); };
  Add<itk::CudaValuedRegionalMaximaImageFilter<TImage, TImage>>(classes, "ValuedRegionalMaxima", connected, isFlat);
  Add<itk::CudaValuedRegionalMinimaImageFilter<TImage, TImage>>(classes, "ValuedRegionalMinima", connected, isFlat);

  using Labels = ImageLike<TImage, std::uint32_t>;
  Add<itk::CudaMorphologicalWatershedImageFilter<TImage, Labels>>(
    classes, "MorphologicalWatershed", [](auto & filter, auto & call) {
      filter.SetFullyConnected(call[key::FullyConnected]);
      filter.SetMarkWatershedLine(call[key::Lines]);
      filter.SetLevel(call.PixelOr(Key<Number>("level"), 0));
    });
  const auto fromMarkers = [](auto & filter, auto & call) {
    using Markers = typename std::decay_t<decltype(filter)>::LabelImageType;
    filter.SetFullyConnected(call[key::FullyConnected]);
    filter.SetMarkWatershedLine(call[key::Lines]);
    filter.SetMarkerImage(call.template ImageOrNull<Markers>(Key<AnyImage>("markers")));
  };
  Add<itk::CudaMorphologicalWatershedFromMarkersImageFilter<TImage, Labels>>(
    classes, "MorphologicalWatershedFromMarkers", fromMarkers);
  Add<itk::CudaMorphologicalWatershedFromMarkersImageFilter<TImage, ImageLike<TImage, std::uint64_t>>>(
    classes, "WatershedFromWideMarkers", fromMarkers);
}

template <typename TImage>
void
AddFamily(ItkClasses & classes)
{
  AddThresholds<TImage>(classes);
  AddLabels<TImage>(classes);
  AddReconstructions<TImage>(classes);
  AddWatersheds<TImage>(classes);
}
} // namespace
} // namespace cudafilters::catalog
