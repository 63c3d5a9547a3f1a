// ITK's and Slicer's own regression cases: one test for each row of cases.tsv in the data folder.
#include "itkBinaryBallStructuringElement.h"
#include "itkCudaBinaryMorphologicalClosingImageFilter.h"
#include "itkCudaBinaryMorphologicalOpeningImageFilter.h"
#include "itkImageFileReader.h"
#include "itkPNGImageIO.h"
#include "itksys/MD5.h"
#include "test/support/RandomCase.h"
#include "test/support/TypedImages.h"
#include "wrapping/files/ImageReader.h"

#include <fstream>
#include <map>

namespace cudafilters::test
{
namespace
{
using Algorithm = itk::MathematicalMorphologyEnums::Algorithm;

/** A row's columns and parameters, by name. */
using Row = std::map<std::string, std::string>;

std::vector<std::string>
Split(const std::string & text, char separator)
{
  std::vector<std::string> parts;
  std::istringstream       stream(text);
  for (std::string part; std::getline(stream, part, separator);)
  {
    parts.push_back(part);
  }
  return parts;
}

std::vector<Row>
ReadRows()
{
  std::ifstream file(DataFolder() / "cases.tsv");
  std::string   line;
  std::getline(file, line);
  const std::vector<std::string> columns = Split(line, '\t');
  std::vector<Row>               rows;
  while (std::getline(file, line))
  {
    Row &                          row = rows.emplace_back();
    const std::vector<std::string> cells = Split(line, '\t');
    for (std::size_t i = 0; i < cells.size(); ++i)
    {
      row[columns.at(i)] = cells[i];
    }
    for (const std::string & parameter : Split(row["parameters"], ';'))
    {
      row[parameter.substr(0, parameter.find('='))] = parameter.substr(parameter.find('=') + 1);
    }
  }
  return rows;
}

/** Colour becomes grey by ITK's own rule, unless it is to stay. */
AnyImage
Read(const std::string & name, PixelType type, bool keepChannels = false)
{
  const AnyImage image = files::ReadImageFile(DataFolder() / name).VolumeAt(0);
  if (image.format.channels == 1 || keepChannels)
  {
    return Converted(image, type);
  }
  const auto reader = itk::ImageFileReader<itk::Image<float, 2>>::New();
  reader->SetImageIO(itk::PNGImageIO::New());
  reader->SetFileName((DataFolder() / name).string());
  reader->Update();
  return Converted(AsAny(*reader->GetOutput()), type);
}

AnyImage
ReadInput(Row & row)
{
  const std::string & name = row["pixel_type"];
  const PixelType     type = Contains(name, "float")    ? PixelType::Float32
                             : Contains(name, "uint16") ? PixelType::UInt16
                             : name == "int16"          ? PixelType::Int16
                                                        : PixelType::UInt8;
  AnyImage            input = Read(row["input"], type, Contains(name, "Vector"));
  if (const std::string & before = row["Before"]; !before.empty())
  {
    auto * pixel = input.Data<std::uint8_t>();
    ForEachIndex(input.region, [&](const Index & at) {
      *pixel = Contains(before, "(15,15)")      ? static_cast<int>(at == Index{ 15, 15, 0 })
               : 150 <= *pixel && *pixel <= 180 ? 255
                                                : 0;
      ++pixel;
    });
  }
  return input;
}

Kernel
BinaryBall(const Extent & radius)
{
  itk::BinaryBallStructuringElement<std::uint8_t, 2> ball;
  ball.SetRadius(radius.x);
  ball.CreateStructuringElement();
  return { WindowSize(radius), { ball.Begin(), ball.End() } };
}

Call
ReadSettings(FilterName filter, Row & row, const AnyImage & input)
{
  const auto number = [&](const char * name, double fallback) {
    return row.count(name) != 0 ? std::stod(row[name]) : fallback;
  };
  const std::vector<std::string> radii = Split(row["Radius"], ',');
  Extent                         radius;
  for (int axis = 0; axis < input.dimension && !radii.empty(); ++axis)
  {
    radius[axis] = std::stoi(radii[axis % radii.size()]);
  }
  Call call(filter);
  if (Contains(row["Kernel"], "Ball"))
  {
    call.Set(key::Kernel, row["Kernel"] == "Ball" ? MakeElement(Shape::Ball, radius, 2) : BinaryBall(radius));
  }
  if (row.count("KernelImage") != 0)
  {
    const AnyImage kernel = Converted(Read(row["KernelImage"], input.format.type), PixelType::Float64);
    call.Set(key::Kernel, { kernel.region.Size(), PixelsOf<double>(kernel) });
  }
  if (const double variance = number("Variance", 0); variance > 0)
  {
    call.Set(Key<Triple<double>>("variance"), { variance, variance, variance });
  }
  if (row.count("BoundaryToForeground") != 0)
  {
    call.Set(Key<bool>("boundary-to-foreground"), row["BoundaryToForeground"] == "true");
  }
  return call.Offer(key::Radius, LengthsOf(radius))
    .Offer(key::Shape, Shape::Box)
    .Offer(key::Sigma, { { number("Sigma", 1) } })
    .Offer(Key<double>("rank"), number("Rank", 0.5))
    .Offer(Key<double>("maximum-error"), number("MaximumError", 0.01))
    .Offer(Key<int>("maximum-kernel-width"), static_cast<int>(number("MaximumKernelWidth", 32)))
    .Offer(Key<int>("filter-dimensionality"), static_cast<int>(number("FilterDimensionality", 3)))
    .Offer(key::NormalizeAcrossScale, row["NormalizeAcrossScale"] == "true")
    .Offer(Key<bool>("normalize"), row["Normalize"] == "true")
    .Offer(key::Valid, row["OutputRegionMode"] == "VALID")
    .Offer(key::SafeBorder, row["SafeBorder"] != "false")
    .Offer(key::Binary, number("ForegroundValue", 0))
    .Offer(key::Background, number("BackgroundValue", 0));
}

AnyImage
RescaledToBytes(const AnyImage & image)
{
  AnyImage     scaled = Converted(image, PixelType::Float64);
  auto * const begin = scaled.Data<double>();
  auto * const end = begin + Volume(image.region.Size());
  const double low = *std::min_element(begin, end);
  const double scale = 255 / (*std::max_element(begin, end) - low);
  std::transform(begin, end, begin, [&](double value) { return std::clamp(value * scale - low * scale, 0.0, 255.0); });
  return Converted(scaled, PixelType::UInt8);
}

std::string
Md5Of(const AnyImage & image)
{
  std::string                                             digest(32, ' ');
  const std::unique_ptr<itksysMD5, void (*)(itksysMD5 *)> md5(itksysMD5_New(), itksysMD5_Delete);
  itksysMD5_Initialize(md5.get());
  itksysMD5_Append(md5.get(), image.Data<unsigned char>(), static_cast<int>(image.GetView().Bytes()));
  itksysMD5_FinalizeHex(md5.get(), digest.data());
  return digest;
}

/** ITK's own results differ from a few baselines, and only those rows get the upstream tolerance. */
void
ExpectBaseline(const AnyImage & result, Row & row)
{
  const std::string & baseline = row["baseline"];
  if (baseline.rfind("md5:", 0) == 0)
  {
    EXPECT_EQ(Md5Of(result), baseline.substr(4));
    return;
  }
  const AnyImage            stored = Read(baseline, PixelType::Float64, result.format.channels > 1);
  const std::vector<double> actual =
    PixelsOf<double>(Converted(row.count("Then") != 0 ? RescaledToBytes(result) : result, PixelType::Float64));
  const std::vector<double> expected = PixelsOf<double>(stored);
  ASSERT_EQ(actual.size(), expected.size());
  double largest = 0;
  for (std::size_t i = 0; i < actual.size(); ++i)
  {
    largest = std::max(largest, std::abs(actual[i] - expected[i]));
  }
  EXPECT_LE(largest, row["measured_pixels_differing"] == "0" ? 0 : std::stod(row["tolerance"]));
}

AnyImage
FilterInStrips(const Steps & steps, const AnyImage & input, const AnyImage & like, std::int64_t strips)
{
  const Pipeline     pipeline(steps, input, input.format.channels > 1 ? Classes::Chain : Classes::Cuda);
  AnyImage           result = like.Allocated();
  const std::int64_t rows = DivideUp(like.region.Size().y, strips);
  for (Region strip = like.region; strip.begin.y < like.region.end.y; strip.begin.y += rows)
  {
    strip.end.y = strip.begin.y + rows;
    CopyOnHost(pipeline.Update(strip.CroppedTo(like.region)).GetView(), result.GetView());
    EXPECT_TRUE(pipeline.LastCuda().GetLastRun().ranOnGpu);
  }
  return result;
}

/** The rows that turn uint16 into uint8, which the catalog cannot do. */
void
CheckNarrowingRow(const Call & settings, const AnyImage & input, Row & row)
{
  using Input = itk::Image<std::uint16_t, 2>;
  using Output = itk::Image<std::uint8_t, 2>;
  using Ball = itk::BinaryBallStructuringElement<std::uint16_t, 2>;
  Ball ball;
  ball.SetRadius(RadiusOf(settings, 2).x);
  ball.CreateStructuringElement();
  const auto setUp = [&](auto & filter) {
    filter.SetKernel(ball);
    filter.SetForegroundValue(std::stoi(row["ForegroundValue"]));
  };
  if (settings.GetFilter().name == "BinaryMorphologicalClosing")
  {
    ExpectBaseline(ExpectParentsPixels<itk::CudaBinaryMorphologicalClosingImageFilter<Input, Output, Ball>>(
                     input,
                     [&](auto & filter) {
                       setUp(filter);
                       filter.SetSafeBorder(settings[key::SafeBorder]);
                     }),
                   row);
  }
  else
  {
    ExpectBaseline(ExpectParentsPixels<itk::CudaBinaryMorphologicalOpeningImageFilter<Input, Output, Ball>>(
                     input,
                     [&](auto & filter) {
                       setUp(filter);
                       filter.SetBackgroundValue(std::stoi(row["BackgroundValue"]));
                     }),
                   row);
  }
}

void
CheckRow(FilterName filter, Row row)
{
  const AnyImage input = ReadInput(row);
  Steps          steps{ ReadSettings(filter, row, input) };
  if (row["pixel_type"] == "uint16->uint8")
  {
    CheckNarrowingRow(steps.front(), input, row);
    return;
  }
  if (row["Direction"] == "0 then 1")
  {
    steps.emplace_back(Steps(steps).front()).Set(key::Axis, 1);
  }

  std::vector<std::optional<Algorithm>> algorithms{ std::nullopt };
  if (row.count("Algorithm") != 0)
  {
    algorithms = { Algorithm::BASIC, Algorithm::HISTO, Algorithm::ANCHOR, Algorithm::VHGW };
  }
  for (const std::optional<Algorithm> & algorithm : algorithms)
  {
    if (algorithm)
    {
      steps.front().Set(key::Algorithm, *algorithm);
    }
    const AnyImage expected = FilterWithItk(steps, input);
    const AnyImage actual =
      FilterInStrips(steps, input, expected, row.count("StreamDivisions") != 0 ? std::stoi(row["StreamDivisions"]) : 1);
    EXPECT_TRUE(AreEqual(actual, expected));
    ExpectBaseline(actual, row);
  }
}

void
AddPublishedCases()
{
  const std::vector<Row> rows = ReadRows();
  if (rows.empty())
  {
    AddTest("Published", "Cases", [] { GTEST_SKIP() << "no cases.tsv in " << DataFolder(); });
  }
  for (const FilterName filter : FilterNames())
  {
    const std::string className = std::string(filter) + "ImageFilter";
    for (const Row & row : rows)
    {
      std::string name = row.at("test");
      std::replace_if(name.begin(), name.end(), [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
      if (row.at("class") == className)
      {
        AddTest("Published", name, [filter, row] { CheckRow(filter, row); });
      }
    }
  }
}

const auto registered = LateTests().emplace_back(AddPublishedCases);
} // namespace
} // namespace cudafilters::test
