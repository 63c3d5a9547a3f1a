#include "test/support/Test.h"
#include "wrapping/files/ImageReader.h"
#include "wrapping/files/ImageWriter.h"

#include <fstream>
#include <sys/wait.h>
#include <unistd.h>

namespace cudafilters::test
{
namespace
{
namespace fs = std::filesystem;
using files::ImageFile;

/** Runs the command in a folder of its own. */
class Command : public testing::Test
{
protected:
  struct Result
  {
    int         status;
    std::string out;
    std::string err;
  };

  Command()
  {
    fs::create_directory(m_Folder);
    m_Volume.spacing = { 0.5, 1, 3 };
    Write(ImageFile::Of(m_Volume), "in.nrrd");
  }

  ~Command() override
  {
    fs::remove_all(m_Folder);
  }

  void
  Write(const ImageFile & file, const std::string & name) const
  {
    files::WriteImageFile(file, m_Folder / name);
  }

  ImageFile
  Read(const std::string & name) const
  {
    return files::ReadImageFile(m_Folder / name);
  }

  std::string
  TextOf(const std::string & name) const
  {
    return (std::ostringstream() << std::ifstream(m_Folder / name).rdbuf()).str();
  }

  Result
  Run(const std::string & arguments, const std::string & variables = "") const
  {
    const std::string line = "cd '" + m_Folder.string() + "' && CUDAFILTERS_DEVICE=gpu " + variables + " '" +
                             (ProgramFolder() / "cudafilters").string() + "' " + arguments + " >stdout 2>stderr";
    const int         status = std::system(line.c_str());
    return { WEXITSTATUS(status), TextOf("stdout"), TextOf("stderr") };
  }

  const fs::path m_Folder = fs::temp_directory_path() / ("cudafilters test " + std::to_string(getpid()));
  AnyImage       m_Volume = RandomImage({ PixelType::Int16 }, { 40, 30, 8 }, Values::Labels);
};

TEST_F(Command, AValidConvolutionMovesTheOrigin)
{
  Write(ImageFile::Of(RandomImage({ PixelType::UInt8 }, { 5, 3 }, Values::Bytes)), "kernel.png");
  ASSERT_EQ(Run("convolve in.nrrd out.mhd --kernel kernel.png --valid").status, 0);
  EXPECT_EQ(Read("out.mhd").axes[0].size, 36U);
  EXPECT_EQ(Read("out.mhd").origin[0], 1.0);
}

TEST_F(Command, FiltersAnObliqueSeriesVolumeByVolume)
{
  using files::Axis;
  ImageFile series{ { Axis::Along({ 0.3, 0.4, 0.0 }, 20),
                      Axis::Along({ -1.6, 1.2, 0.0 }, 10),
                      Axis::Along({ 0.0, 0.0, 3.0 }, 5),
                      { 3, Axis::Kind::Time, 2 } },
                    { PixelType::Float32 } };
  series.origin = { 1.0, -2.0, 3.0 };
  series.pixels = RandomImage(series.format, { 20, 10, 15 }).pixels;
  Write(series, "series.nii.gz");
  ASSERT_EQ(Run("median series.nii.gz out.nii.gz").status, 0);
  const ImageFile output = Read("out.nii.gz");
  ASSERT_EQ(output.VolumeCount(), 3U);
  for (std::size_t i = 0; i < 3; ++i)
  {
    EXPECT_TRUE(AreEqual(output.VolumeAt(i), FilterWithItk({ Call("Median") }, series.VolumeAt(i))));
    EXPECT_NEAR(output.axes[i].spacing, series.axes[i].spacing, 1e-6);
    EXPECT_NEAR(output.origin[i], series.origin[i], 1e-6);
    EXPECT_NEAR(output.axes[i].direction[0], series.axes[i].direction[0], 1e-6);
  }
}

TEST_F(Command, FiltersColorPerChannelAndCanKeepAlpha)
{
  const AnyImage photo = RandomImage({ PixelType::UInt8, 4 }, { 30, 20 });
  ImageFile      file = ImageFile::Of(photo);
  file.pixelKind = itk::IOPixelEnum::RGBA;
  Write(file, "photo.png");
  const AnyImage expected = FilterWithItk({ Call("Median") }, photo);
  ASSERT_EQ(Run("median photo.png out.png").status, 0);
  EXPECT_TRUE(AreEqual(Read("out.png").VolumeAt(0), expected));

  CopyOnHost(photo.GetView().Channel(3), expected.GetView().Channel(3));
  ASSERT_EQ(Run("median photo.png out.png --keep-alpha --verify").status, 0);
  EXPECT_TRUE(AreEqual(Read("out.png").VolumeAt(0), expected));
}

TEST_F(Command, SaysWhereItRan)
{
  const Result gpu = Run("median in.nrrd out.nrrd --verify", "CUDAFILTERS_LOG=1 CUDAFILTERS_MEMORY_LIMIT=16K");
  EXPECT_EQ(gpu.err, "cudafilters: CudaMedianImageFilter ran on gpu (selection network)\n");
  EXPECT_PRED2(Contains, gpu.out, "; 0 differing pixels");

  const Result cpu = Run("median in.nrrd out.nrrd --device cpu --quiet", "CUDAFILTERS_LOG=1");
  EXPECT_EQ(cpu.out + cpu.err, "cudafilters: CudaMedianImageFilter ran on cpu (the device mode is cpu)\n");
  EXPECT_PRED2(Contains, Run("info").out, GetDeviceInfo().name);
  EXPECT_PRED2(Contains, Run("dilate --help").out, "--shape");
}

TEST_F(Command, WorksWithoutAGpuUnlessThatIsForbidden)
{
  const std::string noCard = "LD_PRELOAD= CUDA_VISIBLE_DEVICES=";
  EXPECT_PRED2(Contains, Run("median in.nrrd out.nrrd --device auto", noCard).out, "ran on cpu (");
  EXPECT_TRUE(AreEqual(Read("out.nrrd").VolumeAt(0), FilterWithItk({ Call("Median") }, m_Volume)));
  EXPECT_PRED2(Contains, Run("median in.nrrd out.nrrd", noCard).err, "cannot run on the GPU");
}

TEST_F(Command, VerifiesTheMainFiltersOnRealImages)
{
  if (IsEmulated() || !fs::exists(DataFolder() / "ct"))
  {
    GTEST_SKIP() << "needs a real card and the data folder";
  }
  for (const char * image : { "ct/torso_ct.nrrd", "mr/head_t1.nii.gz", "microscopy/cells_uint16_high.tif" })
  {
    for (const char * filter : { "median --radius 2",
                                 "mean --radius 2",
                                 "gaussian --sigma 2",
                                 "dilate --radius 3",
                                 "erode --radius 3 --shape box" })
    {
      const Result result = Run(filter + (" '" + fs::absolute(DataFolder() / image).string() + "' out.nrrd --verify"));
      EXPECT_PRED2(Contains, result.out, "; 0 differing pixels") << filter << ' ' << image << ": " << result.err;
    }
  }
}
} // namespace
} // namespace cudafilters::test
